package dev.weir.policy.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.request.InvalidRequest;
import dev.weir.policy.request.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A path into a request's input. It is followed token by token, because a tree would respell the numbers. */
record Placeholder(List<String> path) {
    private static final int MOST_FIELDS_NAMED = 20;
    private static final int LONGEST_FIELD_NAMED = 40;

    String name() {
        return nameOf(path.size());
    }

    /** A string as it is, and any other value as compact JSON. */
    String valueIn(Value input) throws InvalidRequest {
        if (path.isEmpty() && input instanceof Value.Text string) {
            return string.text();
        }
        try (JsonParser parser = Json.MAPPER.createParser(input.json().text())) {
            parser.nextToken();
            for (int depth = 0; depth < path.size(); ) {
                depth = parser.hasToken(JsonToken.START_ARRAY) ? enterList(parser, depth) : enterObject(parser, depth);
            }
            if (parser.hasToken(JsonToken.VALUE_NULL)) {
                throw refusal("it is null");
            }
            return parser.currentToken().isScalarValue()
                    ? parser.getText()
                    : JsonText.copy(parser).text();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int enterList(JsonParser parser, int depth) throws IOException, InvalidRequest {
        int index = 0;
        for (; parser.nextToken() != JsonToken.END_ARRAY; index++) {
            if (path.get(depth).equals(Integer.toString(index))) {
                return depth + 1;
            }
            parser.skipChildren();
        }
        throw refusal(nameOf(depth) + " is a list of " + index + ", counted from 0");
    }

    private int enterObject(JsonParser parser, int depth) throws IOException, InvalidRequest {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw refusal(nameOf(depth) + (parser.hasToken(JsonToken.VALUE_NULL) ? " is null" : " is not an object"));
        }
        // A column of a spreadsheet may have dots in its name, as "Invoice No. 2" does.
        String dotted = StringUtils.deleteWhitespace(String.join(".", path.subList(depth, path.size())));
        List<String> fields = new ArrayList<>();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            parser.nextToken();
            if (field.equals(path.get(depth))) {
                return depth + 1;
            }
            if (field.contains(".") && StringUtils.deleteWhitespace(field).equals(dotted)) {
                return path.size();
            }
            if (fields.size() < MOST_FIELDS_NAMED) {
                fields.add(StringUtils.abbreviate(field, LONGEST_FIELD_NAMED));
            }
            parser.skipChildren();
        }
        throw refusal(
                nameOf(depth) + (fields.isEmpty() ? " has no fields" : " has only: " + String.join(", ", fields)));
    }

    private InvalidRequest refusal(String cause) {
        return new InvalidRequest("The prompt needs " + name() + ", but " + cause);
    }

    private String nameOf(int steps) {
        return Stream.concat(Stream.of("input"), path.stream().limit(steps)).collect(Collectors.joining("."));
    }
}
