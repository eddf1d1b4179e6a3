package dev.weir.policy.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.request.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs a collection of model outputs from the folder that {@code -Dweir.cases} names. */
@EnabledIfSystemProperty(named = "weir.cases", matches = ".+")
class OutputCasesTest {
    @TestFactory
    Stream<DynamicTest> everyCaseComesOutRight() throws IOException {
        return Files.readAllLines(Path.of(System.getProperty("weir.cases"), "model-outputs.jsonl")).stream()
                .filter(line -> !line.isBlank())
                .map(line -> new JsonText(line).tree())
                .map(example -> dynamicTest(example.get("id").asText(), () -> check(example)));
    }

    private static void check(JsonNode example) {
        var checks = new Checks(OutputSchema.compile(JsonText.of(example.get("schema"))), false, List.of(), null, null);
        Verdict verdict =
                checks.judge(example.get("text").asText(), new Value.Other(new JsonText("null")), null, false, 200);
        if (example.get("expect").asText().equals("accept")) {
            assertThat(verdict.errors()).as(example.get("id").asText()).isEmpty();
            assertThat(verdict.parsed().tree()).isEqualTo(example.get("value"));
        } else {
            assertThat(verdict.outcome())
                    .as(example.get("id").asText())
                    .isIn(Outcome.INVALID_JSON, Outcome.INVALID_OUTPUT);
        }
    }
}
