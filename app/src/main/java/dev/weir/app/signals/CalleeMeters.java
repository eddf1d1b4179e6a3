package dev.weir.app.signals;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.TimeUnit;

/** The meters of one task's attempts at one model or tool. */
final class CalleeMeters {
    private final Memo<Attempt.Kind, Memo<Outcome, Counter>> attempts;
    private final Timer duration;
    private final Counter tokensIn;
    private final Counter tokensOut;
    private final Counter cost;

    CalleeMeters(Meters meters) {
        this.attempts = new Memo<>(kind -> new Memo<>(outcome -> meters.with("kind", kind.label())
                .with("outcome", outcome.label())
                .counter("weir.attempts", "Calls to models and tools")));
        this.duration = meters.timer("weir.attempt.duration", "The time of a call");
        this.tokensIn = meters.with("direction", "in").counter("weir.tokens", "Tokens billed");
        this.tokensOut = meters.with("direction", "out").counter("weir.tokens", "Tokens billed");
        this.cost = meters.counter("weir.cost.usd", "Dollars spent on calls that have a price");
    }

    void attempted(Attempt attempt, Event.CallDetail call) {
        attempts.get(attempt.kind()).get(attempt.outcome()).increment();
        duration.record(attempt.latencyMs(), TimeUnit.MILLISECONDS);
        tokensIn.increment((double) call.tokensIn());
        tokensOut.increment((double) call.tokensOut());
        if (call.costUsd() != null) {
            cost.increment(call.costUsd().doubleValue());
        }
    }
}
