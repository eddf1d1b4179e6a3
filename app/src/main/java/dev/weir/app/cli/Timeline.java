package dev.weir.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.weir.app.ops.Story;
import dev.weir.ledger.Execution;
import dev.weir.ledger.Step;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One execution's story, for a person to read. */
final class Timeline {
    private static final int LONGEST_TEXT = 2_000;

    private final StringBuilder text = new StringBuilder();
    private final Instant start;

    private Timeline(Instant start) {
        this.start = start;
    }

    static String of(Story story, Optional<TriageCase> open) {
        Execution execution = story.execution();
        var timeline = new Timeline(execution.acceptedAt());
        timeline.line(
                "Request %s, task %s%s: %s",
                execution.requestId(),
                execution.taskType(),
                execution.tenantId() == null ? "" : ", tenant " + execution.tenantId(),
                execution.status());
        timeline.line(
                "Execution %s%s",
                execution.executionId(), execution.replayOf() == null ? "" : ", a replay of " + execution.replayOf());
        timeline.step(execution.acceptedAt(), "accepted at " + execution.acceptedAt());
        boolean ended = false;
        for (Step step : story.steps()) {
            if (execution.hasEnded() && !ended && step.at().isAfter(execution.updatedAt())) {
                ended = timeline.end(execution);
            }
            timeline.step(step);
        }
        if (execution.hasEnded() && !ended) {
            timeline.end(execution);
        } else if (execution.calling() != null) {
            timeline.step(execution.updatedAt(), "calling " + execution.calling());
        }
        open.ifPresent(timeline::forReview);
        return timeline.text.toString();
    }

    private void step(Step step) {
        Attempt attempt = step.attempt();
        String until = step.until() == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        ", for %.1f s",
                        Duration.between(step.at(), step.until()).toMillis() / 1e3);
        if (attempt != null) {
            String status = attempt.httpStatus() == null ? "" : "HTTP " + attempt.httpStatus() + ", ";
            step(
                    step.at(),
                    "%s %s: %s (%s%d ms)"
                            .formatted(
                                    attempt.kind().label(),
                                    attempt.model(),
                                    attempt.outcome().label(),
                                    status,
                                    attempt.latencyMs()));
            attempt.errors().forEach(error -> line("                %s", error));
            return;
        }
        step(
                step.at(),
                switch (step.type()) {
                    case RETRY_SCHEDULED -> "backs off after " + step.detail() + until;
                    case WAITING -> "waits for " + step.model() + " (" + step.detail() + ")" + until;
                    case FELL_BACK -> "falls back to " + step.model();
                    case CACHE_ASKED -> "asks the cache for a " + step.detail() + " answer";
                    case MEMORY_USED -> "uses memory through " + step.model() + ": " + step.detail();
                    case CASE_OPENED -> "goes to triage: " + step.detail();
                    case DUPLICATE ->
                        Event.REPEAT.equals(step.detail())
                                ? "is submitted again, at no cost"
                                : "its id is used for another request, which goes to the DLQ";
                    case COMMAND_REFUSED -> "a command is refused: " + step.detail();
                    default -> String.valueOf(step.detail());
                });
    }

    private boolean end(Execution execution) {
        Result result = requireNonNull(execution.result()).as(Result.class);
        String why = result.failureReason() == null
                ? ""
                : ": " + result.failureReason().label() + ". " + result.message();
        step(execution.updatedAt(), result.status().label() + (result.cached() ? ", from the cache" : "") + why);
        line(
                "Tokens: %s in, %s out. Cost: %s",
                result.tokensIn(),
                result.tokensOut(),
                result.costUsd() == null
                        ? "unknown"
                        : "$" + result.costUsd().stripTrailingZeros().toPlainString());
        actions(result);
        Stream.of(result.toolCalls(), result.parsedOutput(), result.rawOutput())
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(output -> line("Output: %s", output));
        return true;
    }

    private void actions(Result result) {
        result.actions()
                .forEach(action -> line("Action (%s): %s %s", action.status(), action.tool(), action.arguments()));
    }

    private void forReview(TriageCase open) {
        line("Case %s", open.result().caseId());
        line("Input: %s", open.input());
        actions(open.result());
        TriageCase.ProposedCall call = open.proposedCall();
        if (call != null) {
            line(
                    "%s: %s %s",
                    call.expiresAt() == null ? "Outcome unknown" : "To approve by " + call.expiresAt(),
                    call.tool(),
                    call.arguments());
            line("Idempotency key: %s", call.idempotencyKey());
        }
        open.answers()
                .forEach(answer -> line("Answer of %s (%s): %s", answer.model(), answer.outcome(), answer.output()));
        line(
                "Decide it with: weir triage approve|reject|retry %s",
                open.result().caseId());
    }

    private void step(Instant at, String what) {
        line(
                "%s  %s",
                String.format(
                        Locale.ROOT, "%+10.3f s", Duration.between(start, at).toMillis() / 1e3),
                what);
    }

    private void line(String format, @Nullable Object... values) {
        text.append(format.formatted(Stream.of(values)
                        .map(value -> Ascii.truncate(Listing.cell(value), LONGEST_TEXT, "… (see --json)"))
                        .toArray()))
                .append('\n');
    }
}
