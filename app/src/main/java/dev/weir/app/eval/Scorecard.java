package dev.weir.app.eval;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.weir.model.Labelled;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of an eval, as {@code --json} prints it.
 *
 * @param costUsd without the judges'; null if some case's is unknown
 * @param notes what the reader should know, and is no regression
 */
public record Scorecard(
        Verdict verdict,
        long passed,
        long failed,
        long errors,
        @Nullable BigDecimal costUsd,
        BigDecimal judgeCostUsd,
        Map<String, Latency> steps,
        List<Regression> regressions,
        List<String> notes,
        List<Score> cases,
        @JsonIgnore @Nullable Baseline baseline) {

    public enum Verdict implements Labelled {
        PASSED,
        REGRESSED,
        /** Some case could not be evaluated. */
        INCOMPLETE
    }

    /** {@code subject} is the name of the case or of the step. */
    public record Regression(Kind kind, String subject, String message) {
        public enum Kind implements Labelled {
            CASE,
            COST,
            LATENCY
        }
    }

    public static Scorecard of(List<Score> scores, @Nullable Baseline baseline, Tolerance tolerance) {
        var comparison = new Comparison(scores, baseline, tolerance);
        long errors = count(scores, Score.Verdict.ERROR);
        return new Scorecard(
                errors > 0
                        ? Verdict.INCOMPLETE
                        : comparison.regressions().isEmpty() ? Verdict.PASSED : Verdict.REGRESSED,
                count(scores, Score.Verdict.PASSED),
                count(scores, Score.Verdict.FAILED),
                errors,
                scores.stream().anyMatch(score -> score.costUsd() == null) ? null : sum(scores, Score::costUsd),
                sum(scores, Score::judgeCostUsd),
                Latency.byStep(scores),
                comparison.regressions(),
                comparison.notes(),
                scores,
                baseline);
    }

    String headline() {
        return switch (verdict) {
            case PASSED -> baseline == null ? "Every case passed" : "No regression";
            case REGRESSED -> regressions.size() + (regressions.size() == 1 ? " regression" : " regressions");
            case INCOMPLETE -> errors + (errors == 1 ? " case" : " cases") + " could not be evaluated";
        };
    }

    /** Whether the case failed, as it did in the baseline. */
    boolean isKnownToFail(Score score) {
        Baseline.Mark mark = baseline == null ? null : baseline.cases().get(score.name());
        return score.verdict() == Score.Verdict.FAILED && mark != null && !mark.passed();
    }

    /** The regressions that belong to no single case. */
    List<Regression> overall() {
        return regressions.stream()
                .filter(regression -> regression.kind() != Regression.Kind.CASE)
                .toList();
    }

    String p95Before(String step) {
        Latency before = baseline == null ? null : baseline.steps().get(step);
        return before == null ? "-" : Plain.ms(before.p95Ms());
    }

    private static long count(List<Score> scores, Score.Verdict verdict) {
        return scores.stream().filter(score -> score.verdict() == verdict).count();
    }

    private static BigDecimal sum(List<Score> scores, Function<Score, @Nullable BigDecimal> cost) {
        return scores.stream().map(cost).filter(Objects::nonNull).reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
