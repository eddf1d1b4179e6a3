package dev.weir.bench.gate;

import dev.weir.bench.harness.Calls;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.peer.Tuning;
import dev.weir.model.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A total outage under 5,000 requests, with no fallback. */
record Outage(String name) implements Drill {
    private static final Duration WATCHED = Duration.ofSeconds(15);

    @Override
    public Setup setup() {
        return Models.alone(name, "");
    }

    @Override
    public Verdict run(Testbed testbed) {
        var contest = new Contest(testbed, Requests.of(name), 5_000, Models.DOWN, new Tuning(64, null));
        Instant opened = testbed.collector().awaitOpening(name);
        testbed.collector().awaitAccepted();
        Wait.pass(WATCHED);
        Instant recovered = Instant.now();
        contest.play(Models.UP);
        Comparison comparison = contest.finish(recovered);
        return new Verdict(
                List.of(
                        probes(contest.calls().since(opened).before(recovered), opened),
                        Targets.allEnd(Result.Status.SUCCESS, contest.batch()),
                        Targets.noDeadLetters(testbed, contest.batch())),
                comparison);
    }

    /** Calls that were on their way when it opened cannot be called back. Those before the first probe is due are shown apart. */
    private static Finding probes(Calls whileOpen, Instant opened) {
        Calls probes = whileOpen.since(opened.plus(Models.PROBE_AFTER));
        Duration gap = probes.shortestGap();
        return Finding.of(
                "once open, one call per probe interval (" + Models.REOPEN_FOR.toSeconds() + " s)",
                gap.compareTo(Models.REOPEN_FOR) >= 0,
                "%d calls, %.2f s or more apart; %d before a probe was due",
                probes.count(),
                gap.toMillis() / 1e3,
                whileOpen.count() - probes.count());
    }
}
