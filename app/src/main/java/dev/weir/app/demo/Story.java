package dev.weir.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.weir.model.Attempt;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import java.util.Locale;

/** Tells what happened to one request. */
final class Story {
    private static final String COLUMNS = "    %-10s %-7s %-16s %s";

    private Story() {}

    static String ofInvoice(Result result) {
        var story = new StringBuilder(String.format(
                Locale.ROOT, "%-9s %-8s %s", result.requestId(), result.status().label(), ending(result)));
        for (Attempt attempt : result.attempts()) {
            // A critic's plain pass is the usual last step, and would only bury the rest.
            if (attempt.kind() != Attempt.Kind.CRITIC || !attempt.errors().isEmpty()) {
                story.append('\n').append(line(attempt, COLUMNS));
            }
        }
        return story.toString();
    }

    /** {@code columns} is a format for the kind, the model or tool, the outcome and the first error. */
    static String line(Attempt attempt, String columns) {
        return String.format(
                        Locale.ROOT,
                        columns,
                        attempt.kind().label(),
                        attempt.model(),
                        attempt.outcome().label(),
                        Ascii.truncate(attempt.errors().stream().findFirst().orElse(""), 64, "…"))
                .stripTrailing();
    }

    private static String ending(Result result) {
        JsonText output = result.parsedOutput();
        if (output == null) {
            return String.valueOf(result.message());
        }
        JsonNode invoice = output.tree();
        return invoice.path("vendor").asText() + ", " + invoice.path("date").asText() + ", "
                + invoice.path("total").asText() + " "
                + invoice.path("currency").asText();
    }
}
