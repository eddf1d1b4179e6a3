package dev.weir.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Any JSON value, held as text so that it is immutable and its numbers keep their exact digits.
 *
 * @param text one valid JSON value on one line
 */
public record JsonText(String text) {
    public static JsonText of(JsonNode value) {
        return new JsonText(Json.text(value));
    }

    /** Reads text that must be exactly one JSON value. */
    public static JsonText parse(byte[] json, JsonFactory parsers) throws IOException {
        try (JsonParser in = parsers.createParser(json)) {
            if (in.nextToken() == null) {
                throw new JsonParseException(in, "it is empty");
            }
            JsonText value = copy(in);
            if (in.nextToken() != null) {
                throw new JsonParseException(in, "more follows the value");
            }
            return value;
        }
    }

    /** Copies the value that starts at the parser's current token, and leaves the parser on its last token. */
    public static JsonText copy(JsonParser in) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = Json.MAPPER.createGenerator(bytes)) {
            int depth = 0;
            do {
                JsonToken token = in.currentToken();
                if (token.isNumeric()) {
                    out.writeNumber(in.getText());
                } else {
                    out.copyCurrentEvent(in);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            } while (depth > 0 && in.nextToken() != null);
        }
        return new JsonText(bytes.toString(UTF_8));
    }

    /** A string as it reads, and any other value as JSON. */
    public String unquoted() {
        return text.startsWith("\"") ? tree().textValue() : text;
    }

    /** For text that Weir wrote from that type. */
    public <T> T as(Class<T> type) {
        return Json.read(text, type);
    }

    /** Parses the text into a new tree. */
    public JsonNode tree() {
        try {
            return Json.MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
