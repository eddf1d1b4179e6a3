package dev.weir.app.eval;

import java.math.BigDecimal;
import java.util.Locale;

/** A scorecard as JUnit XML. It has a failure exactly where the gate has a regression, so a known failure is skipped. */
public final class JUnitReport {
    private JUnitReport() {}

    public static String of(Scorecard card, String suite) {
        var xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
        xml.append(String.format(
                Locale.ROOT,
                "<testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" time=\"%s\">\n",
                Plain.markup(suite),
                card.cases().size() + card.overall().size(),
                card.regressions().size(),
                card.errors(),
                card.cases().stream().filter(card::isKnownToFail).count(),
                seconds(card.cases().stream().mapToLong(Score::latencyMs).sum())));
        for (Score score : card.cases()) {
            String problems = String.join("\n", score.problems());
            String body = switch (score.verdict()) {
                case PASSED -> "";
                case FAILED -> finding(card.isKnownToFail(score) ? "skipped" : "failure", problems);
                case ERROR -> finding("error", problems);
            };
            String answer =
                    score.answer() == null ? "" : "<system-out>" + Plain.markup(score.answer()) + "</system-out>";
            xml.append(test(score.task(), score.name(), score.latencyMs(), body + answer));
        }
        card.overall()
                .forEach(regression -> xml.append(test(
                        "baseline." + regression.kind().label(),
                        regression.subject(),
                        0,
                        finding("failure", regression.message()))));
        return xml.append("</testsuite>\n</testsuites>\n").toString();
    }

    private static String test(String group, String name, long millis, String body) {
        return "<testcase classname=\"" + Plain.markup(group) + "\" name=\"" + Plain.markup(name) + "\" time=\""
                + seconds(millis) + "\">" + body + "</testcase>\n";
    }

    private static String finding(String tag, String text) {
        return "<" + tag + " message=\"" + Plain.markup(text.lines().findFirst().orElse("")) + "\">"
                + Plain.markup(text) + "</" + tag + ">";
    }

    private static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).toPlainString();
    }
}
