package dev.weir.policy.config.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The loader names the keys that it knows when it meets another, and the schema for editors must have the same. */
class EditorSchemaTest {
    static final Path SCHEMA = Path.of("../schemas/weir.schema.json");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String STRANGER = "qqqqqqqqqqqq";

    @ParameterizedTest(name = "{0}")
    @MethodSource("mappings")
    void everyMappingHasTheLoadersKeys(JsonNode withStranger, JsonNode properties, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(folder.resolve("weir.yaml"), withStranger.toString());

        String advice = catchThrowable(() -> ConfigLoader.load(file, Map.of()))
                .getMessage()
                .lines()
                .filter(line -> line.contains("unknown key \"" + STRANGER))
                .findFirst()
                .orElseThrow();

        assertThat(advice.replaceFirst(".*Use one of: ", "").split(", ", -1))
                .containsExactlyInAnyOrderElementsOf(
                        properties.propertyStream().map(Map.Entry::getKey).toList());
    }

    static Stream<Arguments> mappings() throws IOException {
        JsonNode schema = JSON.readTree(SCHEMA.toFile());
        return mappings(schema, schema, UnaryOperator.identity());
    }

    /** {@code place} makes a file that has a value where this part of the schema applies. */
    private static Stream<Arguments> mappings(JsonNode schema, JsonNode part, UnaryOperator<JsonNode> place) {
        if (part.has("$ref")) {
            return mappings(schema, schema.at(part.get("$ref").asText().substring(1)), place);
        } else if (part.has("anyOf")) {
            return part.get("anyOf").valueStream().flatMap(choice -> mappings(schema, choice, place));
        } else if (part.path("additionalProperties").isObject()) {
            return mappings(schema, part.get("additionalProperties"), value -> place.apply(under("name", value)));
        } else if (!part.has("properties")) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(Arguments.of(place.apply(under(STRANGER, JSON.valueToTree(1))), part.get("properties"))),
                part.get("properties")
                        .propertyStream()
                        .flatMap(key ->
                                mappings(schema, key.getValue(), value -> place.apply(under(key.getKey(), value)))));
    }

    private static ObjectNode under(String key, JsonNode value) {
        return JSON.createObjectNode().set(key, value);
    }
}
