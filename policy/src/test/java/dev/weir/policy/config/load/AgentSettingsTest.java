package dev.weir.policy.config.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.policy.config.Config;
import dev.weir.policy.config.Memory;
import dev.weir.policy.config.Tool;
import dev.weir.policy.config.VectorSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentSettingsTest {
    private static final String HTTP = "description: d, http: 'http://127.0.0.1:1'";

    private static Config load(String task, String more) throws ConfigException {
        return ConfigLoader.parse(
                "providers: {p: {}}\nmodels: {m: {}}\ntasks: {t: {models: m, " + task + "}}\n"
                        + more.replace("HTTP", HTTP),
                Path.of(""),
                Map.of());
    }

    @Test
    void aToolIsTakenForDangerousUntilTheFileSaysOtherwise() throws ConfigException {
        Config config = load("tools: [a, b]", "tools: {a: {HTTP}, b: {HTTP, side_effects: false}}");

        assertThat(config.tools().get("a").effects())
                .isEqualTo(new Tool.Effects(true, false, true, Duration.ofDays(7)));
        assertThat(config.tools().get("b").isLight()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "'postgres://u:p%40ss@db:5432/w?sslmode=require'",
        "'jdbc:postgresql://u:p%40ss@db:5432/w?sslmode=require'"
    })
    void theDatabaseMayBeNamedInEitherForm(String url) throws ConfigException {
        Config config = load("memory: true", "vectors: {model: m, url: '" + url + "'}");

        assertThat(config.vectors())
                .isEqualTo(new VectorSettings("jdbc:postgresql://db:5432/w?sslmode=require", "u", "p@ss", "m"));
        assertThat(config.task("t").facts()).isEqualTo(new Memory.Facts(0.78, 4));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tools: [a]      | `` | names an unknown tool. Add it under tools
            tools: [serach] | tools: {search: {HTTP}} | Did you mean
            max_steps: 3    | `` | is for an agent
            tools: [a]      | tools: {a: {description: d}} | needs either http
            tools: [a]      | tools: {a: {http: 'http://h'}} | description is missing
            tools: [m]      | tools: {m: {HTTP}} | has the name of a model
            tools: [a.b]    | tools: {a.b: {HTTP}} | has a name that models do not take
            tools: [a]      | tools: {a: {HTTP, cache: {ttl: 1m}}} | no side effects
            tools: [a]      | tools: {a: {HTTP, retry_with_required: true}} | no side effects
            tools: [a]      | tools: {a: {HTTP, side_effects: false, fallback: b}, b: {HTTP}} | must agree with the tool
            tools: [a]      | tools: {a: {HTTP, fallback: c}} | names an unknown tool
            tools: [a]      | tools: {a: {HTTP, parameters: {type: array}}} | must describe an object
            tools: [a]      | tools: {a: {HTTP, rules: [output.ok]}} | the variables are arguments, input
            tools: [a]      | tools: {a: {mcp: s}} | Add it under mcp_servers
            system: s       | mcp_servers: {s: {command: npx server}} | list of words
            system: s       | mcp_servers: {s: {}} | needs either a command or a url
            memory: {facts: true} | `` | needs a database
            cache: {ttl: 1m, semantic: true} | `` | needs a database
            memory: true    | vectors: {model: m, url: 'mysql://h/d'} | postgresql://
            """)
    void aMistakeIsNamedOnce(String task, String more, String words) {
        assertThatThrownBy(() -> load(task, more))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(words)
                .message()
                .hasLineCount(1);
    }
}
