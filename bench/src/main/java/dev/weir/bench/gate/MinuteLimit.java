package dev.weir.bench.gate;

import dev.weir.bench.harness.Calls;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.peer.Peer;
import dev.weir.bench.peer.Tuning;
import dev.weir.simulator.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A backlog meets a limit over a sliding minute, which Weir is told or must read from the headers. */
record MinuteLimit(String name, Kind kind, int callsPerMinute) implements Drill {
    enum Kind {
        CONFIGURED_REQUESTS,
        CONFIGURED_TOKENS,
        STATED_IN_HEADERS
    }

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final int MINUTES_MEASURED = 2;

    // The simulator counts four characters to a token.
    private static final int PROMPT_CHARS = 800;
    private static final String ANSWER = "word ".repeat(80);
    private static final long TOKENS_PER_CALL = ((long) PROMPT_CHARS + ANSWER.length()) / 4;

    @Override
    public Setup setup() {
        return Models.alone(
                name,
                switch (kind) {
                    case CONFIGURED_REQUESTS -> "requests_per_minute: " + limit();
                    case CONFIGURED_TOKENS -> "tokens_per_minute: " + limit();
                    case STATED_IN_HEADERS -> "";
                });
    }

    @Override
    public Verdict run(Testbed testbed) {
        boolean known = kind != Kind.STATED_IN_HEADERS;
        boolean tokens = kind == Kind.CONFIGURED_TOKENS;
        Scenario provider = Models.UP.withAnswer(ANSWER).withLimitHeaders(!known);
        // A minute's more than is measured, for the time that the backlogs take to be accepted.
        var contest = new Contest(
                testbed,
                Requests.of(name).sized(PROMPT_CHARS),
                (MINUTES_MEASURED + 1) * callsPerMinute,
                tokens ? provider.withTokenLimit(limit(), MINUTE) : provider.withRequestLimit(callsPerMinute, MINUTE),
                new Tuning(8, known ? callsPerMinute / Peer.INSTANCES : null));
        testbed.collector().awaitAccepted();
        Instant start = Instant.now();
        Comparison comparison = contest.finish(contest.batch().startedAt());

        Calls served =
                contest.calls().answered().since(start).before(start.plus(MINUTE.multipliedBy(MINUTES_MEASURED)));
        long used = tokens ? served.tokensIn() + served.tokensOut() : served.count();
        return new Verdict(
                List.of(
                        Targets.used(known ? 95 : 85, used, MINUTES_MEASURED * limit()),
                        Targets.rateLimitedUnder(known ? "0.5" : "3", contest.calls()),
                        Targets.noDeadLetters(testbed, contest.batch())),
                comparison);
    }

    private long limit() {
        return kind == Kind.CONFIGURED_TOKENS ? callsPerMinute * TOKENS_PER_CALL : callsPerMinute;
    }
}
