package dev.weir.app.cli;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.weir.ledger.Report;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints one task's report for a person. */
record ReportText(Terminal terminal, Report report) {
    void print() throws IOException {
        long judged = total(report.verdicts());
        terminal.print("== "
                + (report.task() == null
                        ? "All tasks"
                        : report.task().isEmpty() ? "No task" : Listing.cell(report.task()))
                + " ==");
        line("Requests", "%,d accepted; %s", report.accepted(), shares(report.verdicts(), judged));
        if (report.firstAttemptIsPoor()) {
            line(
                    "Look here",
                    "the first attempt passes only %s of the time. Each miss is paid for or waited out again",
                    percent(report.passedAt().getOrDefault(1, 0L), report.tried()));
        }
        line("Passed at attempt", "%s", shares(report.passedAt(), report.tried()));
        line("Failed attempts", "%s, of %,d", shares(report.failuresByBucket(), report.attempts()), report.attempts());
        line("Reasons", "%s", shares(report.reasons(), judged));
        Report.Collisions limited = report.rateLimitRetries();
        line(
                "Rate limits",
                "%,d of %,d retries met the same limit again (%s)",
                limited.limitedAgain(),
                limited.made(),
                percent(limited.limitedAgain(), limited.made()));
        line("Tokens", "%,d in, %,d out", report.tokensIn(), report.tokensOut());
        line(
                "Cost",
                "%s%s; %s per success",
                usd(report.costUsd()),
                report.unpriced() == 0
                        ? ""
                        : String.format(Locale.ROOT, ", and %,d results at no known price", report.unpriced()),
                usd(report.costPerSuccessUsd()));
        line(
                "Retries",
                "%,d calls cost %s, and rescued %,d requests",
                report.retries().calls(),
                usd(report.retries().costUsd()),
                report.retries().rescued());
        line(
                "Cache",
                "%,d hits cost %s, and saved about %s",
                report.cache().hits(),
                usd(report.cache().costUsd()),
                usd(report.cache().savedUsd()));
        table(
                List.of("STARTED AT OR USED", "REQUESTS", "FALLBACK", "TRIAGE", "DLQ"),
                report.fates(),
                fate -> List.of(
                        fate.kind() + " " + fate.name(),
                        fate.executions(),
                        percent(fate.fallback(), fate.executions()),
                        percent(fate.triage(), fate.executions()),
                        percent(fate.dlq(), fate.executions())));
        table(
                List.of("STEP", "COUNT", "P50", "P95"),
                report.steps(),
                step -> List.of(
                        step.step() + (step.name() == null ? "" : " " + step.name()),
                        step.count(),
                        step.p50Ms() + " ms",
                        step.p95Ms() + " ms"));
        table(
                List.of("COUNT", "VALIDATION ERROR"),
                List.copyOf(report.errors().entrySet()),
                error -> List.of(error.getValue(), error.getKey()));
        terminal.print("");
    }

    @FormatMethod
    private void line(String title, @FormatString String format, Object... values) throws IOException {
        terminal.print(Strings.padEnd(title, 19, ' ') + String.format(Locale.ROOT, format, values));
    }

    private <T> void table(List<String> headings, List<T> rows, Function<T, List<?>> cells) throws IOException {
        if (!rows.isEmpty()) {
            terminal.print("");
            try (var listing = new Listing<>(terminal, false, headings, cells)) {
                listing.addAll(rows);
            }
        }
    }

    private static String shares(Map<?, Long> counts, long whole) {
        return counts.isEmpty()
                ? "none"
                : counts.entrySet().stream()
                        .map(count -> String.format(
                                Locale.ROOT,
                                "%s: %,d (%s)",
                                count.getKey(),
                                count.getValue(),
                                percent(count.getValue(), whole)))
                        .collect(Collectors.joining(", "));
    }

    private static long total(Map<?, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    private static String percent(long part, long whole) {
        return whole == 0 ? "-" : String.format(Locale.ROOT, "%.1f%%", 100.0 * part / whole);
    }

    private static String usd(@Nullable BigDecimal amount) {
        return amount == null
                ? "unknown"
                : "$"
                        + (amount.compareTo(BigDecimal.ONE) < 0
                                        ? amount.round(new MathContext(3)).stripTrailingZeros()
                                        : amount.setScale(2, RoundingMode.HALF_UP))
                                .toPlainString();
    }
}
