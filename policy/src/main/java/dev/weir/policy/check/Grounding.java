package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Holds a repair to its promise: it may mend the syntax of an answer and add nothing to it. */
public final class Grounding {
    private static final long STEPS = 20_000_000;
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u\\p{XDigit}{4}|[\"'\\\\/nrt])");

    private Grounding() {}

    /** An error for each string or number of the repaired answer that the original text does not contain. */
    public static List<String> addedFacts(JsonText repaired, String original) {
        // A backslash in broken JSON may be an escape or itself, and a repair may take it either way.
        List<String> readings = original.contains("\\") ? List.of(original, unescape(original)) : List.of(original);
        var source = new SourceText(readings, new WorkLimit(STEPS));
        try {
            return Errors.bounded(JsonLeaves.find(repaired.tree(), value -> isAdded(value, source)).stream()
                    .map(leaf ->
                            leaf.path() + ": " + Errors.shorten(leaf.value().toString(), 100)
                                    + " is not in the original answer. A repair may not add or change values."));
        } catch (WorkLimit.Exceeded e) {
            return List.of("$: the repair differs too much from the original answer to be compared with it");
        }
    }

    private static boolean isAdded(JsonNode value, SourceText source) {
        return value.isNumber() ? !source.has(value.decimalValue()) : value.isTextual() && !source.has(value.asText());
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            String code = escape.group().substring(1);
            return Matcher.quoteReplacement(
                    switch (code.charAt(0)) {
                        case 'u' -> String.valueOf((char) HexFormat.fromHexDigits(code.substring(1)));
                        case 'n', 'r', 't' -> " ";
                        default -> code;
                    });
        });
    }
}
