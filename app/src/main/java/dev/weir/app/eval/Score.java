package dev.weir.app.eval;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Labelled;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Tool;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one case did.
 *
 * @param answer for a case in triage, the answer that is held for review
 * @param costUsd without the judge's; null if a model has no price
 * @param timings of the calls that were really made
 */
public record Score(
        String name,
        String task,
        Verdict verdict,
        List<String> problems,
        Result.@Nullable Status status,
        @Nullable String model,
        @Nullable String answer,
        @Nullable BigDecimal costUsd,
        @Nullable BigDecimal judgeCostUsd,
        long latencyMs,
        List<Attempt> attempts,
        @JsonIgnore JsonNode question,
        @JsonIgnore List<Timing> timings) {

    public enum Verdict implements Labelled {
        PASSED,
        FAILED,
        /** It could not be evaluated. */
        ERROR
    }

    record Timing(Event.Step step, long latencyMs) {}

    static Score of(Golden golden, Observed seen, List<Fault> unused, Config config) {
        Result result = seen.result();
        Optional<String> obstacle = seen.obstacle();
        List<String> problems =
                new ArrayList<>(obstacle.map(List::of).orElseGet(() -> Grader.problems(golden.expect(), seen)));
        if (obstacle.isEmpty()) {
            unused.forEach(fault -> problems.add("no call met the fault "
                    + fault.kind().label() + (fault.model() == null ? "" : " of " + fault.model())));
        }
        return new Score(
                golden.name(),
                golden.task(),
                obstacle.isPresent() ? Verdict.ERROR : problems.isEmpty() ? Verdict.PASSED : Verdict.FAILED,
                problems,
                result == null ? null : result.status(),
                result == null ? null : result.model(),
                seen.text(),
                result == null ? null : result.costUsd(),
                null,
                result == null ? 0 : result.latencyMs(),
                seen.attempts().stream()
                        .map(event -> requireNonNull(event.attempt()))
                        .toList(),
                golden.question(),
                seen.attempts().stream()
                        .flatMap(event -> timing(event, golden, config))
                        .toList());
    }

    Score judged(Verdict ruling, List<String> reasons, @Nullable BigDecimal judgeCost) {
        return new Score(
                name, task, ruling, reasons, status, model, answer, costUsd, judgeCost, latencyMs, attempts, question,
                timings);
    }

    private static Stream<Timing> timing(Event event, Golden golden, Config config) {
        Attempt attempt = requireNonNull(event.attempt());
        Tool tool = config.tools().get(attempt.model());
        boolean canned = tool != null && Props.canned(golden, tool).isPresent();
        return event.call() == null || canned || Fault.wasInjected(attempt)
                ? Stream.empty()
                : Stream.of(new Timing(event.call().step(), attempt.latencyMs()));
    }
}
