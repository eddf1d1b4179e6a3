package dev.weir.bench.gate;

import dev.weir.bench.gate.Comparison.Cost;
import dev.weir.bench.gate.Drill.Verdict;
import dev.weir.bench.harness.Table;
import dev.weir.bench.peer.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the drills showed, in the order in which they ran. */
public final class Report {
    private final Map<String, Verdict> verdicts;

    Report(Map<String, Verdict> verdicts) {
        this.verdicts = new LinkedHashMap<>(verdicts);
    }

    public long failed() {
        return count(false);
    }

    public String render() {
        return comparisons() + findings() + "\n" + count(true) + " passed, " + failed() + " failed";
    }

    private long count(boolean passed) {
        return verdicts.values().stream()
                .flatMap(verdict -> verdict.findings().stream())
                .filter(finding -> finding.passed() == passed)
                .count();
    }

    private String findings() {
        var rows = new ArrayList<List<String>>();
        verdicts.forEach((drill, verdict) -> verdict.findings()
                .forEach(finding -> rows.add(
                        List.of(drill, finding.target(), finding.measured(), finding.passed() ? "pass" : "FAIL"))));
        return Table.of(List.of("Drill", "Target", "Measured", "Result"), rows);
    }

    private String comparisons() {
        var rows = new ArrayList<List<String>>();
        verdicts.forEach((drill, verdict) -> {
            Comparison both = verdict.comparison();
            if (both != null) {
                rows.add(List.of(
                        drill,
                        both.weir().wasted() + " / " + both.peer().wasted(),
                        both.weir().failed() + " / " + both.peer().failed(),
                        drain(both.weir()) + " / " + drain(both.peer()),
                        both.tuning().toString()));
            }
        });
        return rows.isEmpty()
                ? ""
                : Peer.DESCRIPTION
                        + "\nEach cell is Weir / Resilience4j. After an outage, the time to drain is counted from its end.\n\n"
                        + Table.of(
                                List.of(
                                        "Drill",
                                        "Calls wasted",
                                        "Requests failed",
                                        "Time to drain",
                                        "Each Resilience4j instance"),
                                rows)
                        + "\n";
    }

    private static String drain(Cost cost) {
        Duration drain = cost.drain();
        return drain == null ? "unfinished" : String.format(Locale.ROOT, "%.1f s", drain.toMillis() / 1e3);
    }
}
