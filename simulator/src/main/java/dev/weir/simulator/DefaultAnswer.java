package dev.weir.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Optional;

/** Makes up the smallest answer that fits a call's schema. It does not follow patterns or conditions. */
final class DefaultAnswer {
    private static final String TEXT = "This is a simulated answer.";
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int DEEPEST = 64;
    private static final int MOST_VALUES = 10_000;
    private static final Map<String, String> BY_FORMAT = Map.of(
            "date", "2026-01-01",
            "date-time", "2026-01-01T00:00:00Z",
            "time", "00:00:00Z",
            "duration", "P1D",
            "email", "someone@example.com",
            "hostname", "example.com",
            "uri", "https://example.com/",
            "uuid", "00000000-0000-4000-8000-000000000000",
            "ipv4", "192.0.2.1",
            "ipv6", "2001:db8::1");

    private final JsonNode root;
    private int values;

    private DefaultAnswer(JsonNode root) {
        this.root = root;
    }

    static String to(SimulatedCall call) {
        // The prompt comes first, because a native schema may have lost constraints on the way.
        return schemaIn(call.system())
                .or(() -> Optional.ofNullable(call.schema()))
                .map(schema -> new DefaultAnswer(schema).value(schema, 0).toString())
                .orElseGet(() -> call.system().contains("JSON") ? "{\"answer\":\"" + TEXT + "\"}" : TEXT);
    }

    private static Optional<JsonNode> schemaIn(String system) {
        int mention = system.lastIndexOf("JSON Schema:");
        int start = mention < 0 ? -1 : system.indexOf('{', mention);
        try {
            return start < 0 ? Optional.empty() : Optional.of(Trees.MAPPER.readTree(system.substring(start)));
        } catch (IOException notASchema) {
            return Optional.empty();
        }
    }

    private JsonNode value(JsonNode schema, int depth) {
        if (depth > DEEPEST || ++values > MOST_VALUES) {
            return NODES.nullNode();
        }
        if (schema.has("const")) {
            return schema.get("const");
        }
        if (!schema.path("enum").isEmpty()) {
            return schema.get("enum").path(0);
        }
        String reference = schema.path("$ref").asText();
        if (reference.equals("#") || reference.startsWith("#/")) {
            return value(root.at(reference.substring(1)), depth + 1);
        }
        JsonNode choices = schema.path(schema.has("anyOf") ? "anyOf" : "oneOf");
        if (!choices.isEmpty() && !schema.has("properties")) {
            // Null is the smallest choice, and the one that ends a recursion.
            boolean nullable =
                    choices.valueStream().anyMatch(choice -> typeOf(choice).equals("null"));
            return nullable ? NODES.nullNode() : value(choices.path(0), depth + 1);
        }
        return switch (typeOf(schema)) {
            case "array" -> array(schema, depth);
            case "string" -> NODES.textNode(string(schema));
            case "integer" -> NODES.numberNode(number(schema, BigDecimal.ONE).toBigInteger());
            case "number" -> NODES.numberNode(number(schema, new BigDecimal("0.01")));
            case "boolean" -> NODES.booleanNode(true);
            case "null" -> NODES.nullNode();
            default -> object(schema, depth);
        };
    }

    private static String typeOf(JsonNode schema) {
        JsonNode type = schema.path("type");
        return (type.isArray() ? type.path(0) : type).asText();
    }

    private JsonNode object(JsonNode schema, int depth) {
        ObjectNode object = NODES.objectNode();
        for (JsonNode part : schema.path("allOf")) {
            JsonNode value = value(part, depth + 1);
            if (!(value instanceof ObjectNode fields)) {
                return value;
            }
            object.setAll(fields);
        }
        for (JsonNode name : schema.path("required")) {
            object.set(name.asText(), value(schema.path("properties").path(name.asText()), depth + 1));
        }
        return object;
    }

    private JsonNode array(JsonNode schema, int depth) {
        ArrayNode array = NODES.arrayNode();
        for (int i = 0; i < schema.path("minItems").asInt() && values < MOST_VALUES; i++) {
            JsonNode positional = schema.path("prefixItems").path(i);
            array.add(value(positional.isMissingNode() ? schema.path("items") : positional, depth + 1));
        }
        return array;
    }

    private static String string(JsonNode schema) {
        int length = Math.max(
                schema.path("minLength").asInt(),
                Math.min(1, schema.path("maxLength").asInt(1)));
        return BY_FORMAT.getOrDefault(schema.path("format").asText(), "a".repeat(Math.min(length, MOST_VALUES)));
    }

    /** The multiple of the step that is nearest to zero and within the bounds. */
    private static BigDecimal number(JsonNode schema, BigDecimal defaultStep) {
        BigDecimal multiple = schema.path("multipleOf").decimalValue();
        BigDecimal step = multiple.signum() > 0 ? multiple : defaultStep;
        BigDecimal steps = BigDecimal.ZERO;
        if (schema.has("minimum")) {
            steps = steps.max(schema.get("minimum").decimalValue().divide(step, 0, RoundingMode.CEILING));
        }
        if (schema.has("exclusiveMinimum")) {
            steps = steps.max(schema.get("exclusiveMinimum")
                    .decimalValue()
                    .divide(step, 0, RoundingMode.FLOOR)
                    .add(BigDecimal.ONE));
        }
        if (schema.has("maximum")) {
            steps = steps.min(schema.get("maximum").decimalValue().divide(step, 0, RoundingMode.FLOOR));
        }
        if (schema.has("exclusiveMaximum")) {
            steps = steps.min(schema.get("exclusiveMaximum")
                    .decimalValue()
                    .divide(step, 0, RoundingMode.CEILING)
                    .subtract(BigDecimal.ONE));
        }
        return steps.multiply(step);
    }
}
