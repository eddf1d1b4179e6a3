package dev.weir.app.input;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.model.Json;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** How a file is divided into rows. */
enum Format {
    JSON_LINES,
    JSON_ARRAY,
    /** One object or more, each spread over several lines. */
    JSON_OBJECTS,
    CSV,
    TSV;

    private static final Pattern LIST_OF_OBJECTS = Pattern.compile("\\s*+\\[(?:\\s*+\\{|[ \\t]*+\\n)");

    static Format of(String name, String head) throws InputException {
        List<String> lines =
                head.lines().filter(line -> !line.isBlank()).limit(2).toList();
        String first = lines.isEmpty() ? "" : lines.getFirst().strip();
        String second = lines.size() < 2 ? "" : lines.get(1);
        if (head.lines().limit(1).anyMatch(line -> line.contains("\0")) || second.startsWith("\0")) {
            throw InputException.notUtf8(1);
        }
        return switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "csv" -> CSV;
            case "tsv" -> TSV;
            case "json" -> json(first, second);
            // Here a first line that does not parse is most likely just a bad line.
            case "jsonl", "ndjson" ->
                (first.equals("{") && !second.startsWith("{"))
                                || LIST_OF_OBJECTS.matcher(head).lookingAt()
                        ? json(first, second)
                        : JSON_LINES;
            default -> looksLikeJson(first, second) ? json(first, second) : CSV;
        };
    }

    private static Format json(String first, String second) {
        if (!second.isEmpty() && isWholeValue(first)) {
            return JSON_LINES;
        }
        if (first.startsWith("[")) {
            return JSON_ARRAY;
        }
        return first.startsWith("{") && !second.isEmpty() && !second.startsWith("{") ? JSON_OBJECTS : JSON_LINES;
    }

    private static boolean looksLikeJson(String first, String second) throws InputException {
        if (first.startsWith("{") || first.startsWith("[") || second.startsWith("{\"")) {
            return true;
        }
        if (!first.startsWith("\"") || !isWholeValue(first)) {
            return false;
        }
        if (!second.isEmpty() && !first.contains(" ")) {
            throw new InputException(1, "this may be a CSV header or a JSON string. Name the file .csv or .jsonl");
        }
        return true;
    }

    private static boolean isWholeValue(String line) {
        try (JsonParser parser = Json.MAPPER.createParser(line)) {
            parser.nextToken();
            return parser.skipChildren().nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }
}
