package dev.weir.connectors.executor;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Judge;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Classified;
import java.time.Clock;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job's time and its answer. It outlives the call, so it holds no payload. One thread at a time uses it. */
final class Try {
    private static final long TIMER_SLACK_MS = 10;

    private final String run;
    private final AttemptId id;
    private final Job.Timing timing;
    private final Clock clock;
    private final BooleanSupplier mayStart;
    private final Consumer<Message> answer;
    private long startedAt;
    private long timeoutMs;
    private boolean boundByDeadline;
    private long latencyMs;

    Try(String run, AttemptId id, Job.Timing timing, Clock clock, BooleanSupplier mayStart, Consumer<Message> answer) {
        this.run = run;
        this.id = id;
        this.timing = timing;
        this.clock = clock;
        this.mayStart = mayStart;
        this.answer = answer;
    }

    /** To be asked just before sending. If it is too late, the job is given back. */
    boolean begin(Duration timeout) {
        startedAt = clock.millis();
        long timeLeft = Math.min(timing.deadline() - startedAt, timing.allowedMs());
        if (timeLeft <= 0 || startedAt > timing.startBy() || !mayStart.getAsBoolean()) {
            answer.accept(new RunMessage.Unanswered(id, false));
            return false;
        }
        timeoutMs = Math.min(timeLeft, timeout.toMillis());
        boundByDeadline = timeLeft < timeout.toMillis();
        return true;
    }

    JobLog log() {
        return new JobLog(run, id);
    }

    long timeoutMs() {
        return timeoutMs;
    }

    /** Stops the clock, before the reply is checked. */
    void replied() {
        latencyMs = clock.millis() - startedAt;
    }

    void answer(Reply reply, Judge.Finding finding, @Nullable JsonText product) {
        boolean cutShort =
                reply.outcome() == Outcome.TIMEOUT && boundByDeadline && latencyMs + TIMER_SLACK_MS >= timeoutMs;
        answer.accept(new Classified(
                id,
                finding.outcome(),
                reply.httpStatus(),
                finding.errors(),
                finding.draft(),
                product,
                reply.usage(),
                startedAt,
                latencyMs,
                reply.waitMs(),
                reply.rateLimits(),
                reply.circumstance(),
                cutShort));
    }

    /** For a reply that no check has anything to say of. */
    void answer(Reply reply, @Nullable JsonText product) {
        answer(
                reply,
                new Judge.Finding(
                        reply.outcome(), Stream.ofNullable(reply.error()).toList(), null),
                product);
    }

    void uncalled(Outcome outcome, String error) {
        answer.accept(Classified.silent(id, outcome, error, clock.millis(), Reply.Circumstance.NEVER_SENT));
    }
}
