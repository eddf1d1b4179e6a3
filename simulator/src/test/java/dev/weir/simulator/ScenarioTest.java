package dev.weir.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ScenarioTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    @Test
    void slidesARequestWindowForEachModelAndDoesNotCountRejections() {
        Script script = Scenario.HEALTHY.withRequestLimit(2, SECOND).script();

        assertThat(play(script, "a", 0).headers()).containsEntry("x-ratelimit-remaining-requests", "1");
        assertThat(play(script, "a", 400).status()).isEqualTo(200);
        assertThat(play(script, "a", 700).headers())
                .containsEntry("retry-after-ms", "300")
                .containsEntry("retry-after", "1");
        assertThat(play(script, "b", 700).status()).isEqualTo(200);
        assertThat(play(script, "a", 1000).status()).isEqualTo(200);
        assertThat(play(script, "a", 1399).status()).isEqualTo(429);
    }

    @Test
    void keepsTheWindowWhenTheRequestLimitChanges() {
        ScenarioScript script = Scenario.HEALTHY.withRequestLimit(2, SECOND).script();
        play(script, "a", 0);
        play(script, "a", 400);

        script.changeRequestLimit(1);
        assertThat(play(script, "a", 500).headers())
                .containsEntry("x-ratelimit-remaining-requests", "0")
                .containsEntry("retry-after-ms", "900");
        script.changeRequestLimit(3);
        assertThat(play(script, "a", 600).status()).isEqualTo(200);
        assertThat(play(script, "a", 700).status()).isEqualTo(429);
    }

    @Test
    void countsPromptAndAnswerAgainstATokenLimit() {
        Scenario quiet = Scenario.HEALTHY.withAnswer("12345678").withLimitHeaders(false);
        Script script = quiet.withTokenLimit(23, SECOND).script();

        assertThat(play(script, "a", 0).status()).isEqualTo(200);
        Response.Rendered rejected = play(script, "a", 1);
        assertThat(rejected.status()).isEqualTo(429);
        assertThat(rejected.headers()).isEmpty();
        assertThat(play(quiet.withTokenLimit(11, SECOND).script(), "a", 0).status())
                .isEqualTo(400);
    }

    @Test
    void spoilsTheSameShareOfCallsForTheSameSeed() {
        Scenario scenario = Scenario.HEALTHY.withFault(Fault.SERVER_ERROR, 0.2).withSeed(7);

        assertThat(statuses(scenario)).isEqualTo(statuses(scenario)).isNotEqualTo(statuses(scenario.withSeed(8)));
        assertThat(Collections.frequency(statuses(scenario), 500)).isBetween(160, 240);
    }

    @Test
    void delaysAnswersButNotFaults() {
        Scenario slow = Scenario.HEALTHY.withLatency(SECOND);

        assertThat(slow.script().respond(call("a", "", 0)).delay()).isEqualTo(SECOND);
        assertThat(slow.withFault(Fault.EMPTY, 1)
                        .script()
                        .respond(call("a", "", 0))
                        .delay())
                .isZero();
    }

    @Test
    void refusesSharesAboveOne() {
        assertThatThrownBy(() -> Scenario.HEALTHY.withFault(Fault.HANG, 0.6).withFault(Fault.RESET, 0.6))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void answersWithTheSmallestValueThatFitsTheSchemaInThePrompt() {
        String system = """
                Fit this JSON Schema:
                {"type":"object","required":["day","lines","kind"],"properties":{
                  "day":{"type":"string","format":"date"},"kind":{"enum":["in","out"]},"note":{"type":"string"},
                  "lines":{"type":"array","minItems":1,"items":{"$ref":"#/$defs/count"}}},
                 "$defs":{"count":{"type":"integer","exclusiveMinimum":5,"multipleOf":5}}} Thank you.""";

        assertThat(DefaultAnswer.to(call("a", system, 0)))
                .isEqualTo("{\"day\":\"2026-01-01\",\"lines\":[10],\"kind\":\"in\"}");
    }

    @Test
    void keepsOnlyTheLatestCallsButCountsAll() {
        var log = new CallLog(2);
        LongStream.range(0, 3).forEach(at -> log.add(new CallRecord(at, "a", 200, 1, 1, 0)));

        assertThat(log.latest()).extracting(CallRecord::atMillis).containsExactly(1L, 2L);
        assertThat(log.total()).isEqualTo(3);
    }

    private static List<Integer> statuses(Scenario scenario) {
        Script script = scenario.script();
        return IntStream.range(0, 1000)
                .mapToObj(at -> play(script, "a", at).status())
                .toList();
    }

    private static Response.Rendered play(Script script, String model, long atMillis) {
        SimulatedCall call = call(model, "", atMillis);
        return script.respond(call).render(new OpenAiWire(), call);
    }

    private static SimulatedCall call(String model, String system, long atMillis) {
        return new SimulatedCall(model, system, List.of("Hello"), null, null, null, 10, atMillis, Trees.object());
    }
}
