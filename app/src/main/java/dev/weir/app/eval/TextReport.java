package dev.weir.app.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A scorecard for a terminal: the cases that did not pass, the times, and the verdict last. */
public final class TextReport {
    private static final String ROW = "%-8s  %6s  %10s  %10s  %12s";

    private TextReport() {}

    public static String of(Scorecard card) {
        List<String> lines = new ArrayList<>();
        for (Score score : card.cases()) {
            if (score.verdict() != Score.Verdict.PASSED) {
                lines.add(score.verdict().name() + "  " + score.name()
                        + (card.isKnownToFail(score) ? " (as in the baseline)" : ""));
                score.problems().forEach(problem -> lines.add("    " + problem));
                lines.add("");
            }
        }
        lines.add(ROW.formatted("STEP", "CALLS", "P50", "P95", "BASELINE P95"));
        card.steps()
                .forEach((step, times) -> lines.add(ROW.formatted(
                        step, times.calls(), Plain.ms(times.p50Ms()), Plain.ms(times.p95Ms()), card.p95Before(step))));
        lines.add("");
        lines.add(card.passed() + " of " + card.cases().size() + " cases passed. Cost: " + Plain.usd(card.costUsd())
                + (card.judgeCostUsd().signum() == 0
                        ? "."
                        : ", and " + Plain.usd(card.judgeCostUsd()) + " for the judge."));
        lines.addAll(card.notes());
        card.overall().forEach(regression -> lines.add(regression.message()));
        lines.add(card.headline() + ".");
        return lines.stream().map(Plain::line).collect(Collectors.joining("\n"));
    }
}
