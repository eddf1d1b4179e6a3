package dev.weir.bench.speed;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Table;
import java.util.List;

/** Every trial's figures, and what they mean for Weir's targets. */
public final class SpeedReport {
    private final List<Score> scores;
    private final List<Finding> findings;

    SpeedReport(List<Score> scores) {
        this.scores = List.copyOf(scores);
        this.findings = new Targets(this.scores).findings();
    }

    public long failed() {
        return findings.stream().filter(finding -> !finding.passed()).count();
    }

    public String render() {
        String figures = Table.of(Score.HEADER, scores.stream().map(Score::row).toList());
        return findings.isEmpty() ? figures : figures + "\n" + verdicts();
    }

    private String verdicts() {
        List<List<String>> rows = findings.stream()
                .map(finding -> List.of(finding.target(), finding.measured(), finding.passed() ? "pass" : "FAIL"))
                .toList();
        return Table.of(List.of("Target", "Measured", "Result"), rows) + "\n" + (findings.size() - failed())
                + " passed, " + failed() + " failed";
    }
}
