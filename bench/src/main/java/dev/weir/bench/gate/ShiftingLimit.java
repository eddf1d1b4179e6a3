package dev.weir.bench.gate;

import dev.weir.bench.harness.Calls;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.peer.Tuning;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A backlog meets a limit per second that Weir is not told, and that halves and later doubles. */
record ShiftingLimit(String name, boolean headers) implements Drill {
    private static final int FULL = 40;
    private static final Duration PHASE = Duration.ofMinutes(1);

    /** What the three phases allow, and 30 s more for the time that the backlogs take to be accepted. */
    private static final int BACKLOG = 7_200;

    private record Phase(String name, int perSecond) {}

    private static final List<Phase> PHASES =
            List.of(new Phase("at first", FULL), new Phase("halved", FULL / 2), new Phase("doubled", FULL));

    @Override
    public Setup setup() {
        return Models.alone(name, "");
    }

    @Override
    public Verdict run(Testbed testbed) {
        var contest = new Contest(
                testbed,
                Requests.of(name),
                BACKLOG,
                Models.UP.withRequestLimit(FULL, Duration.ofSeconds(1)).withLimitHeaders(headers),
                new Tuning(8, null));
        testbed.collector().awaitAccepted();

        var findings = new ArrayList<Finding>();
        // The 429s by which the limit is first found count against the first phase, though they come before it.
        Instant unjudged = contest.batch().startedAt();
        for (Phase phase : PHASES) {
            contest.changeRequestLimit(phase.perSecond());
            Instant start = Instant.now();
            Instant end = start.plus(PHASE);
            Wait.pass(PHASE);
            Calls calls = contest.calls().since(unjudged).before(end);
            String label = phase.name() + ", " + phase.perSecond() + "/s";
            findings.add(Targets.used(85, calls.since(start).answered().count(), phase.perSecond() * PHASE.toSeconds())
                    .during(label));
            findings.add(Targets.rateLimitedUnder("3", calls).during(label));
            unjudged = end;
        }
        Comparison comparison = contest.finish(contest.batch().startedAt());
        findings.add(Targets.noDeadLetters(testbed, contest.batch()));
        return new Verdict(List.copyOf(findings), comparison);
    }
}
