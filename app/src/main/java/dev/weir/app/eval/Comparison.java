package dev.weir.app.eval;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds what got worse. Cost and latency count only the cases that the baseline has too, so that adding cases moves neither. */
final class Comparison {
    private final List<Scorecard.Regression> regressions = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Comparison(List<Score> scores, @Nullable Baseline baseline, Tolerance tolerance) {
        Map<String, Baseline.Mark> marks = baseline == null ? Map.of() : baseline.cases();
        for (Score score : scores) {
            Baseline.Mark mark = marks.get(score.name());
            if (score.verdict() == Score.Verdict.FAILED && (mark == null || mark.passed())) {
                String how = mark != null ? "passed, and now fails" : baseline != null ? "is new, and fails" : "fails";
                add(Scorecard.Regression.Kind.CASE, score.name(), score.name() + " " + how);
            } else if (score.verdict() == Score.Verdict.PASSED && mark != null && !mark.passed()) {
                notes.add(score.name() + " failed, and now passes.");
            }
        }
        if (baseline != null) {
            Set<String> gone = new LinkedHashSet<>(marks.keySet());
            scores.forEach(score -> gone.remove(score.name()));
            if (!gone.isEmpty()) {
                notes.add(
                        "In the baseline and not in the file: " + StringUtils.abbreviate(String.join(", ", gone), 500));
            }
            List<Score> shared = scores.stream()
                    .filter(score -> marks.containsKey(score.name()) && score.verdict() != Score.Verdict.ERROR)
                    .toList();
            cost(shared, marks, tolerance);
            latency(shared, baseline, tolerance);
        }
    }

    List<Scorecard.Regression> regressions() {
        return regressions;
    }

    List<String> notes() {
        return notes;
    }

    private void cost(List<Score> shared, Map<String, Baseline.Mark> marks, Tolerance tolerance) {
        BigDecimal before = BigDecimal.ZERO;
        BigDecimal now = BigDecimal.ZERO;
        for (Score score : shared) {
            BigDecimal earlier = requireNonNull(marks.get(score.name())).costUsd();
            if (earlier != null
                    && earlier.signum() > 0
                    && score.costUsd() == null
                    && score.verdict() == Score.Verdict.PASSED) {
                add(
                        Scorecard.Regression.Kind.COST,
                        "cost",
                        "The cost of " + score.name() + " is no longer known. Give every model a price.");
                return;
            }
            if (earlier != null && score.costUsd() != null) {
                before = before.add(earlier);
                now = now.add(score.costUsd());
            }
        }
        String change = " from " + Plain.usd(before) + " to " + Plain.usd(now);
        if (!tolerance.allowsCost(before, now)) {
            add(
                    Scorecard.Regression.Kind.COST,
                    "cost",
                    "Cost rose" + change + ", by more than "
                            + tolerance.costPercent().toPlainString() + "%.");
        } else if (before.compareTo(now) != 0) {
            notes.add("Cost went" + change + ".");
        }
    }

    private void latency(List<Score> shared, Baseline baseline, Tolerance tolerance) {
        Latency.byStep(shared).forEach((step, now) -> {
            Latency before = baseline.steps().get(step);
            if (before != null && !tolerance.allowsLatency(before.p95Ms(), now.p95Ms())) {
                add(
                        Scorecard.Regression.Kind.LATENCY,
                        step,
                        "The p95 of the step " + step + " rose from " + Plain.ms(before.p95Ms()) + " to "
                                + Plain.ms(now.p95Ms()) + ".");
            }
        });
    }

    private void add(Scorecard.Regression.Kind kind, String subject, String message) {
        regressions.add(new Scorecard.Regression(kind, subject, message));
    }
}
