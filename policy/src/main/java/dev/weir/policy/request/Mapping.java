package dev.weir.policy.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.check.Expression;
import dev.weir.policy.config.Source;
import dev.weir.policy.machine.Header;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Makes a request of one record of a source. */
final class Mapping {
    private final Source source;
    private final JsonFactory parsers;
    private final Map<String, JsonNode> variables = new HashMap<>();
    private final Map<String, Object> request = new LinkedHashMap<>();

    Mapping(Source source, JsonFactory parsers) {
        this.source = source;
        this.parsers = parsers;
        request.put("task_type", source.task());
    }

    /**
     * Returns false for a record that the source leaves out. If it throws, {@link #request} has the fields that could be
     * worked out, so that the failure has its ids.
     */
    boolean map(byte @Nullable [] key, byte[] value, List<Header> headers) throws InvalidRequest {
        Value read = read(value, source.format(), "value");
        if (source.reads(Source.VALUE)) {
            variables.put(Source.VALUE, read.tree());
        }
        if (source.reads(Source.KEY)) {
            variables.put(
                    Source.KEY,
                    key == null
                            ? NullNode.getInstance()
                            : read(key, Source.Format.AUTO, "key").tree());
        }
        ObjectNode byName = Json.MAPPER.createObjectNode();
        headers.forEach(header -> byName.put(header.name(), new String(header.value(), UTF_8)));
        variables.put(Source.HEADERS, byName);
        Expression.Scope scope = Expression.scope(variables);
        if (source.when() != null && !evaluate("when", source.when(), scope).booleanValue()) {
            return false;
        }
        InvalidRequest first = null;
        for (Map.Entry<String, Expression> field : source.fields().entrySet()) {
            try {
                set(field.getKey(), evaluate(field.getKey(), field.getValue(), scope));
            } catch (InvalidRequest e) {
                first = requireNonNullElse(first, e);
            }
        }
        if (first != null) {
            throw first;
        }
        if (!source.fields().containsKey("input") && !source.fields().containsKey("messages")) {
            request.put("input", read.json());
        }
        return true;
    }

    byte[] request() {
        return Json.bytes(request);
    }

    private void set(String field, JsonNode value) {
        request.put(field, value.isNumber() && RequestFields.NAMES.contains(field) ? value.asText() : value);
    }

    private JsonNode evaluate(String field, Expression expression, Expression.Scope scope) throws InvalidRequest {
        try {
            JsonNode value = expression.value(scope);
            if (field.equals("when") && !value.isBoolean()) {
                throw new InvalidRequest(
                        "The condition of the source " + source.name() + " is neither true nor false.");
            }
            return value;
        } catch (Expression.Failure e) {
            throw new InvalidRequest(
                    "The source " + source.name() + " cannot work out " + field + ": " + e.getMessage());
        }
    }

    /** A bare number or word stays text, since that is what a topic of text means by it. */
    private Value read(byte[] bytes, Source.Format format, String part) throws InvalidRequest {
        String text;
        try {
            text = StringUtils.removeStart(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString(), '\uFEFF');
        } catch (CharacterCodingException e) {
            throw new InvalidRequest("The record's " + part + " is not UTF-8 text.");
        }
        String start = text.stripLeading();
        boolean mayBeJson = !start.isEmpty() && "{[\"".indexOf(start.charAt(0)) >= 0;
        if (format == Source.Format.TEXT || (format == Source.Format.AUTO && !mayBeJson)) {
            return new Value.Text(text);
        }
        try {
            return new Value.Other(JsonText.parse(bytes, parsers));
        } catch (StreamConstraintsException e) {
            throw new InvalidRequest(
                    FailureReason.TOO_LARGE,
                    "The record's " + part + " is nested more than "
                            + parsers.streamReadConstraints().getMaxNestingDepth()
                            + " deep, or holds too long a number.");
        } catch (IOException e) {
            if (format == Source.Format.JSON) {
                throw new InvalidRequest("The record's " + part + " is not valid JSON.");
            }
            return new Value.Text(text);
        }
    }

    boolean readsKey() {
        return source.reads(Source.KEY);
    }
}
