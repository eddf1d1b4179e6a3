package dev.weir.policy.gate;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.config.Callee;
import dev.weir.policy.config.Model;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A model's settings, as its gate needs them. A model that has left the configuration has the defaults. */
record Rules(Model.Allowed allowed, Model.Breaker breaker, Duration timeout, boolean configured) {
    /** Under what one executor holds, so that a model which hangs leaves sockets for the others. */
    private static final int DEFAULT_CONCURRENCY = 16_000;

    private static final int DEFAULT_CONCURRENCY_PER_DESK = 1_000;

    static Rules of(@Nullable Callee callee) {
        return callee == null
                ? new Rules(Model.Allowed.UNKNOWN, Model.Breaker.DEFAULT, Duration.ofMinutes(2), false)
                : new Rules(callee.limits(), callee.circuit(), callee.timeout(), true);
    }

    int concurrency(int desks) {
        return requireNonNullElse(
                allowed.concurrency(), Math.max(DEFAULT_CONCURRENCY, DEFAULT_CONCURRENCY_PER_DESK * desks));
    }

    double firstRate() {
        Integer perMinute = allowed.requestsPerMinute();
        return perMinute == null ? Pace.FIRST_RATE : perMinute / 60.0;
    }

    double callsPerSecond(Pace pace, Meter meter) {
        return Math.min(pace.rate(), meter.mostCallsPerSecond(allowed));
    }
}
