package dev.weir.connectors.provider;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.io.IOException;

/** Parses JSON into a tree whose decimals stay text. Even a BigDecimal would write 0.00000010 back as 1.0E-7. */
final class ExactJson {
    private static final JsonFactory FACTORY = Json.factory(2 * Json.DEEPEST);
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private ExactJson() {}

    /** Throws {@link StreamConstraintsException} for a value that is too deep, or has an absurdly long number or name. */
    static JsonNode parse(byte[] json, int maxDepth) throws IOException {
        try (JsonParser in = FACTORY.createParser(json)) {
            if (in.nextToken() == null) {
                throw new JsonParseException(in, "no value");
            }
            JsonNode value = value(in, maxDepth);
            if (in.nextToken() != null) {
                throw new JsonParseException(in, "more than one value");
            }
            return value;
        }
    }

    static JsonNode parseOrMissing(byte[] json) {
        try {
            return parse(json, Json.DEEPEST);
        } catch (IOException notJson) {
            return NODES.missingNode();
        }
    }

    private static JsonNode value(JsonParser in, int maxDepth) throws IOException {
        if (in.getParsingContext().getNestingDepth() > maxDepth) {
            throw new StreamConstraintsException("it is nested more than " + maxDepth + " deep");
        }
        return switch (in.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = NODES.objectNode();
                for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                    in.nextToken();
                    object.set(name, value(in, maxDepth));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    array.add(value(in, maxDepth));
                }
                yield array;
            }
            case VALUE_STRING -> NODES.textNode(in.getText());
            case VALUE_NUMBER_INT -> NODES.numberNode(in.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> NODES.pojoNode(new JsonText(in.getText()));
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(in.getBooleanValue());
            default -> NODES.nullNode();
        };
    }
}
