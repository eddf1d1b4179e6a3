package dev.weir.policy.check;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the one JSON value in a model's text. It changes how the value is written, and never what it says. */
public final class JsonRecovery {
    private static final Map<Integer, JsonFactory> FACTORY_BY_DEPTH = new ConcurrentHashMap<>();

    /** A value, both with its exact digits and as a tree that belongs to the caller. */
    public record Recovered(JsonText text, JsonNode tree) {}

    private JsonRecovery() {}

    public static Recovered recover(String text, int maxDepth) throws Unreadable {
        return recover(text, maxDepth, value -> true);
    }

    /** As above, where {@code resemblesAnswer} tells an attempt at the answer from other JSON in the prose. */
    static Recovered recover(String text, int maxDepth, Predicate<JsonNode> resemblesAnswer) throws Unreadable {
        JsonText clean = readClean(text, maxDepth);
        JsonText value = clean != null ? clean : JsonText.of(new AnswerScanner(text, maxDepth).find(resemblesAnswer));
        JsonNode tree;
        try {
            tree = value.tree();
        } catch (UncheckedIOException | NumberFormatException e) {
            throw new Unreadable(Unreadable.Kind.AMBIGUOUS, "A number or a key in the JSON is too large to read.");
        }
        if (hasBrokenKey(tree)) {
            throw new Unreadable(
                    Unreadable.Kind.AMBIGUOUS, "A key in the JSON holds half of a surrogate pair. Write it in full.");
        }
        return new Recovered(value, tree);
    }

    /** Jackson reads such a key from a string but not from bytes, so a result that held one could not be read. */
    private static boolean hasBrokenKey(JsonNode value) {
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            if (field.getKey().codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
                return true;
            }
        }
        for (JsonNode child : value) {
            if (hasBrokenKey(child)) {
                return true;
            }
        }
        return false;
    }

    /** The text as one strict JSON value, or null if it is anything else. */
    private static @Nullable JsonText readClean(String text, int maxDepth) {
        try (JsonParser parser =
                FACTORY_BY_DEPTH.computeIfAbsent(maxDepth, Json::factory).createParser(text)) {
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            if (parser.nextToken() == null) {
                return null;
            }
            JsonText value = JsonText.copy(parser);
            return parser.nextToken() == null ? value : null;
        } catch (IOException notClean) {
            return null;
        }
    }
}
