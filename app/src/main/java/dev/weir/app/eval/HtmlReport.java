package dev.weir.app.eval;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.commons.lang3.StringUtils;

/** A scorecard as one page, with no script and nothing to fetch. */
public final class HtmlReport {
    private static final int LONGEST_TEXT = 8_000;

    private final Scorecard card;
    private final StringBuilder page = new StringBuilder();

    private HtmlReport(Scorecard card) {
        this.card = card;
    }

    public static String of(Scorecard card, String title) throws IOException {
        var report = new HtmlReport(card);
        report.add("""
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>%s: %s</title><style>
                """, title, card.headline());
        report.page.append(Resources.toString(Resources.getResource(HtmlReport.class, "report.css"), UTF_8));
        report.add("</style></head><body><main>");
        report.summary(title);
        report.steps();
        report.add("<h2>Cases</h2><section class=\"card\">");
        card.cases().stream()
                .sorted(Comparator.comparing(Score::verdict).reversed())
                .forEach(report::score);
        report.add("</section></main></body></html>\n");
        return report.page.toString();
    }

    private void summary(String title) {
        add(
                "<header class=\"%s\"><p class=\"muted\">Weir eval · %s</p><h1>%s</h1></header><section class=\"tiles\">",
                card.verdict().label(), title, card.headline());
        tile("Passed", card.passed() + " of " + card.cases().size());
        tile("Regressions", card.regressions().size());
        tile("Cost", Plain.usd(card.costUsd()));
        tile("Judge's cost", Plain.usd(card.judgeCostUsd()));
        add("</section><ul class=\"findings\">");
        card.overall().forEach(regression -> add("<li class=\"failed\">%s</li>", regression.message()));
        card.notes().forEach(note -> add("<li>%s</li>", note));
        add("</ul>");
    }

    private void tile(String label, Object value) {
        add("<div class=\"card\"><h3>%s</h3><b>%s</b></div>", label, value);
    }

    private void steps() {
        long longest = Math.max(
                1,
                card.steps().values().stream().mapToLong(Latency::p95Ms).max().orElse(0));
        add(
                "<h2>Latency by step</h2><section class=\"card\"><table class=\"steps\"><tr><th>Step<th>Calls<th>p50<th>p95<th>Baseline p95<th>");
        card.steps()
                .forEach((step, times) -> add(
                        "<tr><td>%s<td>%s<td>%s<td>%s<td>%s<td class=\"bar\"><i style=\"width:%s%%\"></i><i style=\"width:%s%%\"></i>",
                        step,
                        times.calls(),
                        Plain.ms(times.p50Ms()),
                        Plain.ms(times.p95Ms()),
                        card.p95Before(step),
                        100 * times.p95Ms() / longest,
                        100 * times.p50Ms() / longest));
        add("</table></section>");
    }

    private void score(Score score) {
        boolean known = card.isKnownToFail(score);
        add(
                "\n<details class=\"%s\"%s><summary><span class=\"pill\">%s</span><b>%s</b><span class=\"muted\">%s</span><span>%s</span><span>%s</span></summary><div><ul class=\"findings\">",
                known ? "known" : score.verdict().label(),
                score.verdict() == Score.Verdict.PASSED || known ? "" : " open",
                known ? "still fails" : score.verdict().label(),
                score.name(),
                score.status() == null ? "no result" : score.status().label(),
                Plain.usd(score.costUsd()),
                Plain.ms(score.latencyMs()));
        score.problems().forEach(problem -> add("<li>%s</li>", problem));
        add(
                "</ul><div class=\"pair\"><div><h3>Input</h3><pre>%s</pre></div><div><h3>Answer</h3><pre>%s</pre></div></div>",
                StringUtils.abbreviate(
                        score.question().isTextual()
                                ? score.question().asText()
                                : score.question().toPrettyString(),
                        LONGEST_TEXT),
                StringUtils.abbreviate(requireNonNullElse(score.answer(), "None"), LONGEST_TEXT));
        add("<table><tr><th>Attempt<th>To<th>Outcome<th>Time<th>Errors");
        score.attempts()
                .forEach(attempt -> add(
                        "<tr><td>%s<td>%s<td>%s<td>%s<td class=\"words\">%s",
                        attempt.kind().label(),
                        attempt.model(),
                        attempt.outcome().label(),
                        Plain.ms(attempt.latencyMs()),
                        String.join("; ", attempt.errors())));
        add("</table></div></details>");
    }

    /** Every value is escaped, so only the template can hold markup. */
    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String template, Object... values) {
        page.append(template.formatted(Arrays.stream(values)
                .map(value -> Plain.markup(value.toString()))
                .toArray()));
    }
}
