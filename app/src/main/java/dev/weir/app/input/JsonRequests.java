package dev.weir.app.input;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.request.InvalidRequest;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a request of one JSON row, which is a request already, a line of an OpenAI batch file, or just an input. */
final class JsonRequests {
    private static final Set<String> REQUEST_FIELDS = Set.of("input", "messages", "request_id", "task_type");
    private static final Set<String> BATCH_FIELDS = Set.of("custom_id", "url", "body");
    private static final JsonText NULL = new JsonText("null");
    private static final int LONGEST_CAUSE = 120;

    private final ReadOptions options;
    private final JsonFactory parsers;

    JsonRequests(ReadOptions options) {
        this.options = options;
        this.parsers = Json.factory(options.limits().maxDepth());
    }

    Row read(RawRow raw) throws IOException {
        if (raw.overflowed()) {
            return Row.tooLarge(raw.line(), null, options.limits());
        }
        try (JsonParser parser = parsers.createParser(raw.text())) {
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            parser.nextToken();
            JsonText value = JsonText.copy(parser);
            return parser.nextToken() == null
                    ? request(raw.line(), value)
                    : Row.invalid(raw.line(), "the row holds more than one JSON value");
        } catch (CharacterCodingException e) {
            return Row.invalid(raw.line(), "the row is not UTF-8 text; save the file as UTF-8");
        } catch (StreamConstraintsException e) {
            String problem = e.getOriginalMessage().contains("nesting")
                    ? "the row is nested deeper than limits.max_depth ("
                            + options.limits().maxDepth() + ")"
                    : "the row has a number or a field name that is too long";
            return new Row(raw.line(), null, null, FailureReason.TOO_LARGE, problem);
        } catch (JsonProcessingException e) {
            return Row.invalid(raw.line(), "the row is not valid JSON: " + cause(e));
        }
    }

    private Row request(long line, JsonText value) throws IOException {
        Map<String, JsonText> fields = fields(value);
        if (fields.isEmpty() && !value.text().startsWith("\"")) {
            return Row.invalid(line, "the row must be a string, or an object that is not empty");
        }
        if (fields.keySet().containsAll(BATCH_FIELDS)) {
            return batchRow(line, fields);
        }
        boolean isRequest = !Collections.disjoint(fields.keySet(), REQUEST_FIELDS);
        Map<String, Object> request = new LinkedHashMap<>(isRequest ? fields : Map.of("input", value));
        if (options.task() != null && fields.getOrDefault("task_type", NULL).equals(NULL)) {
            request.put("task_type", options.task());
        }
        String idColumn = options.idColumn();
        if (idColumn == null) {
            return Row.of(line, request, id(fields.getOrDefault("request_id", NULL)), options.limits());
        }
        Map<String, JsonText> holder = IdColumn.among(fields.keySet(), idColumn).isPresent()
                ? fields
                : fields(fields.getOrDefault("input", NULL));
        String id = IdColumn.among(holder.keySet(), idColumn)
                .map(holder::get)
                .map(JsonRequests::id)
                .orElse(null);
        if (id == null) {
            return Row.invalid(line, IdColumn.unusable(idColumn));
        }
        request.put("request_id", id);
        return Row.of(line, request, id, options.limits());
    }

    /** A line of an OpenAI batch file. Its model is most likely the provider's, and counts only if it names a task. */
    private Row batchRow(long line, Map<String, JsonText> fields) throws IOException {
        String id = id(requireNonNull(fields.get("custom_id")));
        try {
            if (!requireNonNull(fields.get("url")).tree().asText().endsWith("/chat/completions")) {
                throw new InvalidRequest("only calls to /v1/chat/completions can be worked");
            }
            ChatRequest chat = ChatRequest.of(requireNonNull(fields.get("body")));
            String model = chat.model();
            boolean named = model != null && options.tasks().contains(model);
            if (!named && options.task() == null && options.tasks().size() > 1) {
                throw new InvalidRequest("its model names no task; name one with --task");
            }
            return Row.of(line, chat.request(named ? model : options.task(), id), id, options.limits());
        } catch (InvalidRequest e) {
            return new Row(line, null, id, e.reason(), e.getMessage());
        }
    }

    /** Empty for anything but an object. */
    static Map<String, JsonText> fields(JsonText value) throws IOException {
        Map<String, JsonText> fields = new LinkedHashMap<>();
        try (JsonParser parser = Json.MAPPER.createParser(value.text())) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    fields.put(name, JsonText.copy(parser));
                }
            }
        }
        return fields;
    }

    /** A string that is not blank, or the digits of a number. */
    private static @Nullable String id(JsonText value) {
        char first = value.text().charAt(0);
        String id =
                first == '"' ? value.tree().asText() : (first == '-' || Character.isDigit(first)) ? value.text() : "";
        return id.isBlank() ? null : id;
    }

    private static String cause(JsonProcessingException e) {
        if (e instanceof JsonEOFException) {
            return "it ends too early";
        }
        // What follows these is advice on the parser's own settings.
        String cause =
                e.getOriginalMessage().split(": enable | \\(for | \\(start marker|: maybe a|: was expecting \\(", 2)[0];
        return cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE));
    }
}
