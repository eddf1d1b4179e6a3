package dev.weir.policy.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.UserMessage;
import dev.weir.policy.request.Content;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionTest {
    private static final String CONFIG =
            "models: {m: {}, scribe: {}}\ntasks: {t: {models: m, memory: {model: scribe}, review_when: \"input == 'risky'\"}}";

    private final Rig rig = new Rig(CONFIG, 3);

    @BeforeEach
    void echo() {
        rig.replying(call -> Says.answer(
                call.model().equals("scribe")
                        ? "summary " + rig.calls.size()
                        : "re "
                                + Content.of(call.job().request())
                                        .input()
                                        .tree()
                                        .asText()));
    }

    private Rig say(String id, String more) {
        return rig.submit("{'request_id': '%s', 'session_id': 's', 'input': '%s'%s}".formatted(id, id, more));
    }

    private String promptOf(String id, String more) {
        say(id, more).advance(Duration.ofMinutes(1));
        return rig.calls.stream()
                .filter(call -> call.run().startsWith(id))
                .findFirst()
                .orElseThrow()
                .text();
    }

    @Test
    void requestsRunInTheirOrderAndAPromptDoesNotGrowWithTheSession() {
        List<String> ids = IntStream.range(1_000, 1_300).mapToObj(n -> "q" + n).toList();
        ids.forEach(id -> say(id, ""));
        rig.at(Duration.ofSeconds(20), () -> rig.restart(CONFIG));
        rig.advance(Duration.ofHours(1));

        List<Sent> asked =
                rig.calls.stream().filter(call -> call.model().equals("m")).toList();
        List<Sent> summaries =
                rig.calls.stream().filter(call -> call.model().equals("scribe")).toList();
        assertThat(rig.results).extracting(Result::requestId).isEqualTo(ids);
        assertThat(asked.get(7).text()).startsWith("q1001\nre q1001\n").endsWith("re q1006\nq1007");
        assertThat(asked.get(299).conversation().messages()).hasSize(13);
        assertThat(asked.get(299).text()).containsOnlyOnce("\"summary ");
        assertThat(asked.get(299).conversation().system()).isNull();
        assertThat(summaries).hasSize(14);
        assertThat(summaries.get(1).text())
                .contains("\"summary ", "q1020", "q1039")
                .doesNotContain("q1019", "q1040");
        assertThat(rig.stored('r', 'm')).isLessThan(30);
    }

    @Test
    void aSessionIsItsTenantsOwnAndIsErasedWhenIdle() {
        say("first", ", 'user_id': 'u'").advance(Duration.ofDays(29));

        assertThat(promptOf("other", ", 'tenant_id': 'x'")).isEqualTo("other");
        assertThat(promptOf("second", "")).contains("re first");
        rig.advance(Duration.ofDays(31));
        assertThat(rig.stored('r', 'm') + rig.stored('s', 'm') + rig.stored('r', 'u') + rig.stored('s', 'u'))
                .isZero();
    }

    @Test
    void aRepeatACaseACancellationAndADeadlineEachLetTheNextGo() {
        rig.replying(call -> Says.answer("fine").after(10_000));
        say("one", "");
        say("one", "");
        say("late", ", 'max_latency_ms': 1000");
        say("unwanted", "");
        say("risky", "");
        say("last", "")
                .advance(Duration.ofSeconds(3))
                .send("unwanted", new RunMessage.Command("c", RunMessage.Action.CANCEL, "me", null, null));
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.results)
                .extracting(result -> result.requestId() + " " + result.status().label())
                .containsExactly("late failed", "unwanted failed", "one success", "risky triage", "last success");
        assertThat(rig.calls.get(2).text()).isEqualTo("one\nfine\nlast");

        rig.send(
                "risky",
                new RunMessage.Command(
                        "c",
                        RunMessage.Action.APPROVE,
                        "me",
                        rig.cases.getFirst().result().caseId(),
                        "edited"));
        rig.advance(Duration.ofSeconds(1));
        assertThat(promptOf("after", "")).endsWith("risky\nedited\nafter");
    }

    @Test
    void aSummaryThatFailsIsTriedAgainAtTheNextTurnAndShowsOnNoTopic() {
        rig.replying(
                call -> call.model().equals("scribe") ? Says.failure(Outcome.SAFETY_REFUSAL) : Says.answer("fine"));
        IntStream.range(0, 26).forEach(n -> say("q" + n, ""));
        rig.advance(Duration.ofMinutes(1));
        echo();
        say("next", "").advance(Duration.ofMinutes(1));

        assertThat(promptOf("then", "")).contains("summary ");
        assertThat(rig.results).hasSize(28);
        assertThat(rig.cases).isEmpty();
        assertThat(rig.deadLetters).isEmpty();
        assertThat(new String(Json.bytes(rig.events), UTF_8))
                .contains("t#summary")
                .doesNotContain("summary 2");
    }

    @Test
    void forgettingASessionCoversTheRequestThatIsRunning() {
        say("old", "").advance(Duration.ofMinutes(1));
        rig.replying(Says.answer("fine").after(10_000));
        say("running", "").advance(Duration.ofSeconds(2)).send("s", new SessionMessage.Forget("c"));
        rig.advance(Duration.ofMinutes(1));

        assertThat(promptOf("new", "")).isEqualTo("new");
        assertThat(promptOf("then", "")).isEqualTo("new\nfine\nthen");
    }

    @Test
    void forgettingAUserForgetsAllTheirSessionsAndNobodyElses() {
        IntStream.range(0, 250)
                .forEach(n -> rig.submit("{'session_id': 'own" + n + "', 'user_id': 'u', 'input': 'hi'}"));
        say("theirs", ", 'user_id': 'v'").advance(Duration.ofMinutes(5)).send("u", new UserMessage.ForgetUser("c"));
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.events)
                .filteredOn(event -> "c".equals(event.commandId()))
                .hasSize(1);
        assertThat(rig.stored('r', 'm')).as("one turn and one user").isEqualTo(2);
        assertThat(promptOf("then", "")).contains("re theirs");
    }

    @Test
    void aChoreCannotBeAskedFor() {
        assertThat(rig.resultOf("{'task_type': 't#summary', 'input': 'hi'}").failureReason())
                .isEqualTo(FailureReason.UNKNOWN_TASK);
    }

    @Test
    void aFieldThatThePromptLeavesOutIsInNoLaterTurn() {
        rig.restart("models: {m: {}}\ntasks: {t: {models: m, memory: true, prompt: 'Asks: {{input.text}}'}}");
        rig.replying(Says.answer("fine")).resultOf("{'session_id': 's', 'input': {'text': 'one', 'card': '4242'}}");
        rig.resultOf("{'session_id': 's', 'input': {'text': 'two'}}");

        assertThat(rig.calls.get(1).text()).isEqualTo("Asks: one\nfine\nAsks: two");
    }

    @Test
    void aCaseThatOutlastsItsSessionLeavesNoTurn() {
        say("risky", ", 'user_id': 'u'").advance(Duration.ofDays(31)).send("u", new UserMessage.ForgetUser("c"));
        rig.send(
                "risky",
                new RunMessage.Command(
                        "c",
                        RunMessage.Action.APPROVE,
                        "me",
                        rig.cases.getFirst().result().caseId(),
                        null));

        assertThat(rig.advance(Duration.ofMinutes(1)).results).hasSize(2);
        assertThat(rig.stored('r', 'm')).isZero();
    }
}
