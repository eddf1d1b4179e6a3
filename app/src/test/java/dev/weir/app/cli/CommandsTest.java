package dev.weir.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.fixture.Cli;
import dev.weir.simulator.Scenario;
import dev.weir.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"demo", "init", "check", "run", "serve", "circuits", "simulate"})
    void everyCommandHasHelpWithAnExample(String command) {
        Cli help = Cli.run(command, "--help");

        assertThat(help.status()).isZero();
        assertThat(help.out()).contains("--config", "Example:", "weir " + command);
    }

    @Test
    void aMistakeOfUsageIsStatusTwo() {
        assertThat(Cli.run().status()).isEqualTo(2);
        assertThat(Cli.run("run").status()).isEqualTo(2);
        assertThat(Cli.run("check", "-c", folder.resolve("none.yaml").toString())
                        .err())
                .contains("none.yaml", "weir init");
    }

    @Test
    void initWritesAValidConfigurationAndOverwritesNothing() throws IOException {
        String file = folder.resolve("weir.yaml").toString();

        assertThat(Cli.run("init", "-c", file).status()).isZero();
        assertThat(Cli.run("check", "-c", file).status()).isZero();
        Files.writeString(Path.of(file), "mine");
        assertThat(Cli.run("init", "-c", file).status()).isEqualTo(2);
        assertThat(Path.of(file)).hasContent("mine");
    }

    @Test
    void checkNamesTheLineOfAMistake() throws IOException {
        Path file = Files.writeString(
                folder.resolve("weir.yaml"),
                "providers: {p: {}}\nmodels: {m: {}}\ntasks:\n  t: {models: m, promt: x}\n");
        Cli check = Cli.run("check", "-c", file.toString());

        assertThat(check.status()).isEqualTo(2);
        assertThat(check.err()).contains("weir.yaml:4", "prompt");
    }

    @Test
    void checkConnectTriesEveryKeyAndPrintsNone() throws IOException {
        try (var simulator = Simulator.start(
                "127.0.0.1",
                0,
                Scenario.HEALTHY.withApiKey("right-key-0123456789").script())) {
            Path file = Files.writeString(folder.resolve("weir.yaml"), """
                    providers:
                      good: {base_url: '${URL}', dialect: anthropic, api_key: right-key-0123456789}
                      bad: {base_url: '${URL}', dialect: gemini, api_key: wrong-key-0123456789}
                    models: {one: {provider: good}, two: {provider: bad}}
                    tasks: {t: {models: [one, two]}}
                    """);
            Cli check = Cli.run(Map.of("URL", simulator.url()), "", "check", "--connect", "-c", file.toString());

            assertThat(check.status()).isEqualTo(2);
            assertThat(check.err()).contains("model one: ok", "model two: auth").doesNotContain("key-0123456789");
        }
    }
}
