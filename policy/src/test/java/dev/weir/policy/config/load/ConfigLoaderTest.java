package dev.weir.policy.config.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.policy.config.Config;
import dev.weir.policy.config.HttpSettings;
import dev.weir.policy.config.KafkaSettings;
import dev.weir.policy.config.Limits;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Retry;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigLoaderTest {
    private static final String SECRET = "sk-test-0123456789abcdefghij";
    private static final String HEAD = """
            providers: {main: {api_key: ${KEY}}}
            models: {small: {price: {input: 0.15, output: 0.60}}, large: {}}
            """;
    private static final String TASK = "tasks: {sort: {models: small}}\n";

    @TempDir
    Path folder;

    private Config parse(String yaml) throws ConfigException {
        return ConfigLoader.parse(yaml, folder, Map.of("KEY", SECRET + "\n", "PORT", "81", "TRICK", "a\nb: [c"));
    }

    private Task task(String keys) throws ConfigException {
        return parse(HEAD + "tasks: {sort: {" + keys + "}}").tasks().get("sort");
    }

    private void assertOneMistake(String yaml, int line, String text) {
        assertThatThrownBy(() -> parse(yaml), yaml)
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith("weir.yaml:" + line + ": ")
                .hasMessageContaining(text)
                .hasMessageNotContaining("\n")
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void fillsInDefaults() throws ConfigException {
        Config config = parse(HEAD + TASK);
        assertThat(config.kafka())
                .isEqualTo(
                        new KafkaSettings(null, 9092, "weir.", "weir", 4, null, KafkaSettings.Format.JSON, Map.of()));
        assertThat(config.http()).isEqualTo(new HttpSettings("127.0.0.1", 8080, List.of()));
        assertThat(config.limits()).isEqualTo(Limits.DEFAULT);
        Model model = config.models().get("small");
        assertThat(model.id()).isEqualTo("small");
        assertThat(model.provider().apiKey()).isEqualTo(SECRET);
        assertThat(model.price().cachedInput()).isEqualTo("0.15");
        Task task = config.tasks().get("sort");
        assertThat(task.retry()).isEqualTo(Retry.DEFAULT);
        assertThat(task.caps()).isEqualTo(new Task.Caps(2, 12, Duration.ofHours(24), null, null));
        assertThat(task.checks().wantsJson()).isFalse();
    }

    @Test
    void readsVariablesAnchorsAndWindowsFiles() throws ConfigException, IOException {
        Files.writeString(folder.resolve("in.json"), "\uFEFF{\r\n\t\"type\": \"string\"}");
        Files.writeString(folder.resolve("out.yaml"), "\uFEFFproperties: {a: &n {enum: [no, 1.50]}, b: *n}\r\n");
        Path file = Files.writeString(folder.resolve("weir.yaml"), "\uFEFF" + (HEAD + """
                http: {port: ${PORT}, host: "${HOST:-::1}"}
                limits: {max_bytes: 1.5MiB}
                tasks:
                  first: &common
                    models: [small, large]
                    system: ${TRICK} $${KEY}
                    prompt: Pay ${{input}}
                    max_wait: 1h30m
                    params: {max_tokens: 50, seed: ${PORT}, stop: ["1"]}
                  second:
                    <<: *common
                    models: large
                    schema: out.yaml
                    input_schema: in.json
                """).replace("\n", "\r\n"));
        Config config = ConfigLoader.load(file, Map.of("KEY", "k", "PORT", "81", "TRICK", "a\nb: [c"));
        assertThat(config.http()).isEqualTo(new HttpSettings("::1", 81, List.of()));
        assertThat(config.limits().maxBytes()).isEqualTo(3 << 19);
        Task task = config.tasks().get("second");
        assertThat(task.stages()).containsExactly(Stage.of("large"));
        assertThat(task.system()).isEqualTo("a\nb: [c ${KEY}");
        assertThat(task.caps().maxWait()).hasMinutes(90);
        assertThat(task.maxOutputTokens()).isEqualTo(50);
        assertThat(task.params().text()).isEqualTo("{\"seed\":81,\"stop\":[\"1\"]}");
        assertThat(task.checks().schema().text().text()).contains("\"b\":{\"enum\":[\"no\",1.50]}");
        assertThat(task.inputSchema().text().text()).isEqualTo("{\"type\":\"string\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            modles: small; Did you mean "models"?
            models: smal; Did you mean "small"?
            models: [small, small]; repeats
            models: []; List from 1 to 3
            system: x; models is missing
            models: small, models: large; already on line 3
            models: small, max_wait: 30; with its unit
            models: small, max_calls: ${KEY}; whole number
            models: small, max_calls: ${NOPE}; NOPE is not set
            models: small, retry: {jitter: 2}; from 0 to 1
            models: small, retry: 3; must be a mapping
            models: small, on_unavailable: wiat; Did you mean "wait"?
            models: small, prompt: {{input}}; in quotes
            models: small, prompt: "{{text}}"; {{input.text}}
            models: small, rules: ["output.a >"]; column
            models: small, schema: gone.json; does not exist
            models: small, schema: {type: text}; JSON Schema
            models: small, params: {stream: true}; set by Weir
            models: small, params: {n: 2}; must be 1
            models: small, critic: {model: large}, max_cost_usd: 1; Add a price to: large
            models: small, schema: {type: object}, degrade: {output: 1}; does not fit
            models: small, on_outcome: {safety_refusal: fallback}; never sent again
            models: small, on_outcome: {auth: degrade}; Add degrade
            models: small, on_outcome: {success: dlq}; unknown key
            """)
    void reportsAMistakeInATaskOnce(String keys, String text) {
        assertOneMistake(HEAD + "tasks: {sort: {" + keys + "}}", 3, text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "api_key: \"%s\\nx\"",
                "api_key: *%s",
                "api_key:%s",
                "dialect: %s",
                "base_url: \"http://u:%s@h\"",
                "%s",
                "api_key: @%s"
            })
    void neverQuotesASecret(String keys) {
        assertOneMistake("providers: {main: {" + keys.formatted(SECRET) + "}}\nmodels: {small: {}}\n" + TASK, 1, "");
    }

    @Test
    void placesMistakesOfSyntax() {
        assertOneMistake(HEAD + "tasks:\n\tsort: {}\n", 4, "tab");
        assertOneMistake(HEAD + "tasks:\n  sort:\n    prompt: \"open\n\n    models: small\n", 5, "not valid YAML");
        assertOneMistake(HEAD + "tasks: &a {b: *a}", 1, "alias");
    }

    @Test
    void reportsEveryMistakeInOrder() {
        assertThatThrownBy(() -> parse("http: {prot: 1}\n" + HEAD + TASK + "kafka: {partitions: 0}"))
                .hasMessage("""
                        weir.yaml:1: http has an unknown key "prot". Did you mean "port"?
                        weir.yaml:5: kafka.partitions cannot be "0". Use a whole number from 1 to 10000""");
    }

    @Test
    void theDefinitionFollowsMeaningAlone() throws ConfigException {
        String definition = task("models: small, params: {a: 0.5, b: 1}, rules: ['output.a>1']")
                .definition();
        assertThat(
                        task("rules: [{check: 'output.a > 1'}], params: {b: 1, a: 0.50}, models: [small], prompt: '{{ input }}', max_calls: 3")
                                .definition())
                .isEqualTo(definition);
        assertThat(task("models: large, params: {a: 0.5, b: 1}, rules: ['output.a>1']")
                        .definition())
                .isNotEqualTo(definition);
        assertThat(task("models: small, params: {a: 0.5, b: 1}, rules: ['output.a>2']")
                        .definition())
                .isNotEqualTo(definition);
    }
}
