package dev.weir.app.eval;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.app.CannotRun;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvalTest {
    private static final Tolerance TOLERANCE = new Tolerance(BigDecimal.TEN, BigDecimal.valueOf(25), 100);

    @TempDir
    Path folder;

    @Test
    void namesEveryMistakeWithItsLine() {
        assertThatThrownBy(() -> read("""
                {"name": "a", "input": "x", "expect": {"contain": "y"}}
                {"name": "b", "input": "x"

                {"name": "a", "input": "x", "faults": {"fault": "time_out", "model": "n"}}
                {"name": "c"}
                """))
                .isInstanceOf(CannotRun.class)
                .hasMessageContainingAll(
                        ":1: expect has an unknown key \"contain\". Did you mean \"contains\"?",
                        ":2: not valid JSON",
                        ":4: name is already on line 1",
                        ":4: faults.fault names an unknown fault \"time_out\". Did you mean \"timeout\"?",
                        ":4: faults.model names an unknown model",
                        ":5: the entry is not a request");
    }

    @Test
    void readsLinesAndArraysAsWindowsSavesThem() throws Exception {
        String a = "{\"name\": \"a\", \"input\": \"x\"}";
        String b = "{\"name\": \"b\",\r\n \"input\": \"y\"}";
        for (String text : List.of("\uFEFF" + a + "\r\n\r\n" + b, "\uFEFF[\r\n" + a + ",\r\n" + b + "]\r\n")) {
            assertThat(read(text)).extracting(Golden::name).containsExactly("a", "b");
        }
    }

    @Test
    void comparesNumbersByValueAndNamesWhatDiffers() throws Exception {
        assertThat(problems(
                        "{\"output\": {\"a\": [1.50, \"x\"]}, \"fields\": {\"a[0]\": 15e-1}}", "{\"a\": [1.5, \"x\"]}"))
                .isEmpty();
        assertThat(problems("{\"output\": {\"a\": 1}, \"fields\": {\"c.d\": null}}", "{\"a\": \"1\", \"b\": 2}"))
                .containsExactly(
                        "output.a is \"1\", expected 1",
                        "output.b is 2, expected absent",
                        "c.d is absent, expected null");
    }

    @Test
    void findsForbiddenTextBehindEscapes() throws Exception {
        assertThat(problems("{\"not_contains\": \"SAY \\\"NO\\\"\"}", "{\"a\": \"say \\\"no\\\"\"}"))
                .containsExactly("the answer contains \"SAY \"NO\"\"");
    }

    @Test
    void aJudgeWithNoVerdictPassesNothing() {
        Score judged = Rubric.apply(
                score("a", Score.Verdict.PASSED, "1", 1), new Observed(null, null, List.of(), "it timed out"));
        assertThat(Scorecard.of(List.of(judged), null, TOLERANCE).verdict()).isEqualTo(Scorecard.Verdict.INCOMPLETE);
    }

    @Test
    void knownFailuresNewCasesAndNoiseAreNoRegression() throws IOException {
        Path file = folder.resolve("baseline.json");
        Files.writeString(
                file,
                Baseline.of(List.of(
                                score("a", Score.Verdict.PASSED, "1", 50), score("b", Score.Verdict.FAILED, "1", 50)))
                        .text());
        Baseline before = Baseline.read(file);

        List<Score> same = List.of(
                score("a", Score.Verdict.PASSED, "1.2", 150),
                score("b", Score.Verdict.FAILED, "1", 50),
                score("c", Score.Verdict.PASSED, "9", 900));
        assertThat(Scorecard.of(same, before, TOLERANCE).regressions()).isEmpty();

        List<Score> worse =
                List.of(score("a", Score.Verdict.FAILED, "1.11", 151), score("c", Score.Verdict.FAILED, "0", 1));
        assertThat(Scorecard.of(worse, before, TOLERANCE).regressions())
                .extracting(Scorecard.Regression::subject)
                .containsExactly("a", "c", "cost", "answer");
    }

    @Test
    void reportsKeepAModelsWordsAsText() throws Exception {
        String hostile = "<script>\"&]]>\u0000\u001b\ud800 %s \ud83d\ude00";
        var card = Scorecard.of(List.of(score(hostile, Score.Verdict.FAILED, "1", 1)), null, TOLERANCE);
        Path xml = Files.writeString(folder.resolve("eval.xml"), JUnitReport.of(card, hostile));

        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(xml.toFile())
                        .getElementsByTagName("system-out")
                        .item(0)
                        .getTextContent())
                .isEqualTo("<script>\"&]]>\\u0000\\u001b\\ud800 %s \ud83d\ude00");
        assertThat(HtmlReport.of(card, hostile)).contains("&lt;script&gt;").doesNotContain("<script", "\u0000");
        assertThat(TextReport.of(card)).doesNotContain("\u001b");
    }

    private List<String> problems(String expect, String output) throws Exception {
        Golden golden = read("{\"name\": \"a\", \"input\": \"x\", \"expect\": " + expect + "}")
                .getFirst();
        Result result = Json.read(
                ("{\"status\": \"success\", \"parsed_output\": " + output + "}").getBytes(UTF_8), Result.class);
        return Grader.problems(golden.expect(), new Observed(result, null, List.of(), null));
    }

    private List<Golden> read(String text) throws IOException, ConfigException {
        Config config = ConfigLoader.parse(
                "{providers: {p: {base_url: 'http://127.0.0.1:1'}}, models: {m: {}}, tasks: {t: {models: m}}}",
                folder,
                Map.of());
        return GoldenFile.read(Files.writeString(folder.resolve("golden.jsonl"), text), config, null);
    }

    /** Its name is its answer and its problem too. */
    private static Score score(String name, Score.Verdict verdict, String usd, long ms) {
        return new Score(
                name,
                "t",
                verdict,
                List.of(name),
                Result.Status.SUCCESS,
                "m",
                name,
                new BigDecimal(usd),
                null,
                ms,
                List.of(),
                TextNode.valueOf(name),
                List.of(new Score.Timing(Event.Step.ANSWER, ms)));
    }
}
