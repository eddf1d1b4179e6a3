package dev.weir.app.signals;

import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The meters of one task. */
final class TaskMeters {
    private final Counter accepted;
    private final Counter fallbacks;
    private final Counter cacheHits;
    private final Timer duration;
    private final Memo<Result.Status, Counter> withoutReason;
    private final Memo<Result.Status, Memo<FailureReason, Counter>> withReason;
    private final Memo<String, CalleeMeters> callees;

    TaskMeters(Meters meters) {
        this.accepted = meters.counter("weir.requests", "Requests accepted");
        this.fallbacks = meters.counter("weir.fallbacks", "Requests that went past their first stage");
        this.cacheHits = meters.counter("weir.cache.hits", "Requests answered from the cache");
        this.duration =
                meters.timer("weir.request.duration", "From acceptance to the verdict, where no person took part");
        this.withoutReason = new Memo<>(status -> results(meters, status, "none"));
        this.withReason = new Memo<>(status -> new Memo<>(reason -> results(meters, status, reason.label())));
        this.callees = new Memo<>(name -> new CalleeMeters(meters.with("model", name)));
        // Prometheus sees no rise in a series that first appears at 1, and a share needs its parts to be there.
        Stream.of(Result.Status.values()).forEach(withoutReason::get);
    }

    void accepted() {
        accepted.increment();
    }

    CalleeMeters callee(String name) {
        return callees.get(name);
    }

    void reached(Result result, boolean isVerdict) {
        FailureReason reason = result.failureReason();
        (reason == null
                        ? withoutReason.get(result.status())
                        : withReason.get(result.status()).get(reason))
                .increment();
        if (isVerdict && result.fallbackUsed()) {
            fallbacks.increment();
        }
        if (isVerdict && result.cached()) {
            cacheHits.increment();
        }
        if (isVerdict && result.decidedBy() == null) {
            duration.record(result.latencyMs(), TimeUnit.MILLISECONDS);
        }
    }

    private static Counter results(Meters meters, Result.Status status, String reason) {
        return meters.with("status", status.label())
                .with("reason", reason)
                .counter("weir.results", "Results, final or in triage");
    }
}
