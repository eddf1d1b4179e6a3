package dev.weir.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.weir.model.Attempt;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import java.util.Locale;

/** Tells what happened to one invoice. */
public final class Story {
    private Story() {}

    public static String of(Result result) {
        var story = new StringBuilder(String.format(
                Locale.ROOT, "%-9s %-8s %s", result.requestId(), result.status().label(), ending(result)));
        for (Attempt attempt : result.attempts()) {
            // A critic's plain pass is the usual last step, and would only bury the rest.
            if (attempt.kind() != Attempt.Kind.CRITIC || !attempt.errors().isEmpty()) {
                String errors = attempt.errors().isEmpty()
                        ? ""
                        : Ascii.truncate(attempt.errors().get(0), 64, "…");
                story.append(String.format(
                                Locale.ROOT,
                                "\n    %-10s %-7s %-16s %s",
                                attempt.kind().label(),
                                attempt.model(),
                                attempt.outcome().label(),
                                errors)
                        .stripTrailing());
            }
        }
        return story.toString();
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
