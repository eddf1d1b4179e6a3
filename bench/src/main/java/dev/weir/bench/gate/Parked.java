package dev.weir.bench.gate;

import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.peer.Tuning;
import dev.weir.model.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Requests wait out an outage, and the provider comes back with a limit that it does not state. */
record Parked(int count, int perSecond, int peerConcurrency) implements Drill {
    @Override
    public String name() {
        return "parked-" + count;
    }

    @Override
    public Setup setup() {
        return Models.alone(name(), "");
    }

    @Override
    public Verdict run(Testbed testbed) {
        var contest = new Contest(testbed, Requests.of(name()), count, Models.DOWN, new Tuning(peerConcurrency, null));
        testbed.collector().awaitOpening(name());
        testbed.collector().awaitAccepted();
        Wait.pass(Models.REOPEN_FOR.multipliedBy(2));
        Instant recovered = Instant.now();
        contest.play(
                Models.UP.withRequestLimit(perSecond, Duration.ofSeconds(1)).withLimitHeaders(false));
        Comparison comparison = contest.finish(recovered);
        return new Verdict(
                List.of(
                        Targets.rateLimitedUnder("2", contest.calls().since(recovered))
                                .during("back at " + perSecond + "/s"),
                        Targets.allEnd(Result.Status.SUCCESS, contest.batch())),
                comparison);
    }
}
