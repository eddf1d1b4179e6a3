package dev.weir.policy.config.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads YAML as JSON by the core schema of YAML 1.2, in which {@code no} and {@code 2027-01-04} are strings. */
final class YamlToJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d{1,4})?");

    private YamlToJson() {}

    /** Empty if any part of the value is broken. */
    static Optional<JsonNode> convert(Yaml value) {
        if (value instanceof Yaml.Scalar scalar) {
            return Optional.of(scalar(scalar));
        }
        if (value instanceof Yaml.Sequence sequence) {
            ArrayNode array = NODES.arrayNode();
            sequence.items().forEach(item -> convert(item).ifPresent(array::add));
            return array.size() == sequence.items().size() ? Optional.of(array) : Optional.empty();
        }
        if (value instanceof Yaml.Mapping mapping) {
            ObjectNode object = NODES.objectNode();
            mapping.entries().forEach((key, entry) -> convert(entry.value()).ifPresent(json -> object.set(key, json)));
            return object.size() == mapping.entries().size() ? Optional.of(object) : Optional.empty();
        }
        return Optional.empty();
    }

    private static JsonNode scalar(Yaml.Scalar scalar) {
        String text = scalar.text();
        if (!scalar.plain()) {
            return NODES.textNode(text);
        }
        if (scalar.isNull()) {
            return NODES.nullNode();
        }
        if (INTEGER.matcher(text).matches()) {
            return NODES.numberNode(new BigDecimal(text).toBigInteger());
        }
        if (DECIMAL.matcher(text).matches()) {
            return NODES.numberNode(new BigDecimal(text));
        }
        return switch (text) {
            case "true", "True", "TRUE" -> NODES.booleanNode(true);
            case "false", "False", "FALSE" -> NODES.booleanNode(false);
            default -> NODES.textNode(text);
        };
    }
}
