package dev.weir.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A ledger is kept from each migration on, and every later release must open it. */
class StoredLedgerTest {
    private static final Path SAMPLES = Path.of("src/test/resources/stored");

    @TempDir
    Path folder;

    @Test
    void theLatestMigrationHasASample() throws IOException {
        Path sample = SAMPLES.resolve(
                list(Path.of("src/main/resources/dev/weir/ledger")).size() + ".sqlite");
        if (Boolean.getBoolean("weir.record") && Files.notExists(sample)) {
            try (var stories = new Stories(folder, true)) {
                stories.execution(
                        "t",
                        "'parsed_output': {'total': 1}",
                        "call a rule_violation wrong sum",
                        "correction a success");
                stories.write();
            }
            Files.copy(folder.resolve("ledger"), sample);
        }

        assertThat(sample).as("Record it with -Dweir.record=true").exists();
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aSampleOpensWholeAndTakesMore(Path sample) throws IOException {
        Files.copy(sample, folder.resolve("ledger"));
        try (var stories = new Stories(folder, true)) {
            assertThat(stories.database.query("SELECT outcome FROM attempts", List.of(), row -> row.getString(1)))
                    .containsExactlyInAnyOrder("rule_violation", "success");
            assertThat(stories.report(Stories.START).getFirst().accepted()).isOne();

            // The first of these is the sample's own, whose offsets it has seen.
            stories.execution("t", "", "call a rule_violation wrong sum", "correction a success");
            stories.execution("t", "", "call a success");

            assertThat(stories.write().report(Stories.START).getFirst().accepted())
                    .isEqualTo(2);
        }
    }

    static List<Path> samples() throws IOException {
        return list(SAMPLES);
    }

    private static List<Path> list(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.toList();
        }
    }
}
