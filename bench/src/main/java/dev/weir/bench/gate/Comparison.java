package dev.weir.bench.gate;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Calls;
import dev.weir.bench.peer.Tuning;
import dev.weir.model.Result;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What the same load and provider cost Weir and the peer. */
record Comparison(Cost weir, Cost peer, Tuning tuning) {
    /**
     * One side's account.
     *
     * @param wasted calls that brought no answer
     * @param failed requests that did not succeed
     * @param drain null if some request never ended
     */
    record Cost(int wasted, long failed, @Nullable Duration drain) {
        static Cost of(Calls calls, Batch batch, Instant from) {
            return new Cost(
                    calls.count() - calls.answered().count(),
                    batch.size() - batch.count(Result.Status.SUCCESS),
                    batch.drainedAt().map(end -> Duration.between(from, end)).orElse(null));
        }
    }
}
