package dev.weir.policy.config.load;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class DocumentedConfigsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A block that starts with a file's name in a comment is another program's. */
    private static final Pattern BLOCK = Pattern.compile("```yaml\n(?!# \\S+\\.yaml\n)(.*?)```", Pattern.DOTALL);

    /** What a fragment may take for granted. */
    private static final String AROUND = """
            providers: {openai: {}}
            models:
              quality: {provider: openai, price: {input: 1, output: 1}}
              cheap: {provider: openai, price: {input: 1, output: 1}}
            tasks: {invoice: {models: quality, schema: {type: object}}}
            notify: {slack: "https://example.com/hook"}
            """;

    @ParameterizedTest(name = "{0}, block {index}")
    @MethodSource("blocks")
    void everyBlockOfTheManualLoadsAndFitsTheSchema(Path page, String block, @TempDir Path folder) throws Exception {
        JsonNode fragment = parse(block);
        JsonNode topLevel = JSON.readTree(EditorSchemaTest.SCHEMA.toFile()).get("properties");
        var whole = (ObjectNode) parse(AROUND);
        boolean isOfATask = !fragment.propertyStream().allMatch(key -> topLevel.has(key.getKey()));
        JSON.readerForUpdating(isOfATask ? whole.at("/tasks/invoice") : whole).readValue(fragment);
        Map<String, String> variables = Pattern.compile("\\$\\{(\\w+)}")
                .matcher(block)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .collect(toMap(
                        name -> name,
                        name -> name.matches(".*(URL|WEBHOOK)") ? "https://example.com/" : name + "-0123456789abcdef"));

        var config = ConfigLoader.load(Files.writeString(folder.resolve("weir.yaml"), whole.toString()), variables);

        assertThat(config.tasks()).containsKey("invoice");
        assertThat(schema().validate(whole)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "examples/invoices/weir.yaml",
                "examples/support-agent/weir.yaml",
                "docker/weir.yaml",
                "app/src/main/resources/dev/weir/app/cli/starter.yaml"
            })
    void everyShippedFileFitsTheSchema(String file) throws IOException {
        assertThat(schema().validate(parse(Files.readString(Path.of("..", file)))))
                .isEmpty();
    }

    @Test
    void theSchemaMarksAMisspeltKeyAndADurationWithNoUnit() throws IOException {
        assertThat(schema().validate(parse(AROUND + "kafak: {}\nledger: {retention: 30}"))
                        .toString())
                .contains("kafak", "retention");
    }

    static List<Arguments> blocks() throws IOException {
        List<Arguments> blocks = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            for (Path page : Stream.concat(
                            Stream.of(Path.of("../README.md")),
                            docs.filter(Files::isRegularFile).sorted())
                    .toList()) {
                BLOCK.matcher(Files.readString(page))
                        .results()
                        .forEach(block -> blocks.add(Arguments.of(page, block.group(1))));
            }
        }
        return blocks;
    }

    private static JsonNode parse(String yaml) throws IOException {
        Object masked = new Load(LoadSettings.builder().build()).loadFromString(Environment.mask(yaml));
        return JSON.readTree(Environment.unmask(JSON.writeValueAsString(masked)));
    }

    private static Schema schema() throws IOException {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(JSON.readTree(EditorSchemaTest.SCHEMA.toFile()));
    }
}
