package dev.weir.policy.arrival;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.DeadLetter;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Headers;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.protocol.Replay;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private final Rig rig = new Rig("models: {m: {}, other: {}}\ntasks: {t: {models: m}, second: {models: other}}", 4);

    private DeadLetter failOnce(String request) {
        rig.replying(Says.failure(Outcome.AUTH)).resultOf(request);
        return rig.deadLetters.getLast();
    }

    static void replay(Rig rig, DeadLetter entry, String task) {
        rig.send(
                entry.result().executionId(),
                Replay.of(entry, entry.original().valueBase64(), task, "command", "someone"));
        rig.advance(Duration.ofMinutes(1));
    }

    @Test
    void aReplayIsANewLinkedExecutionAndHappensOnceHoweverLateItIsRepeated() {
        DeadLetter entry = failOnce("{'request_id': 'a', 'task_type': 't', 'tenant_id': 'x', 'input': 'hi'}");
        rig.replying(Says.answer("fine"));

        replay(rig, entry, null);
        replay(rig, entry, null);
        rig.advance(Duration.ofDays(400));
        replay(rig, entry, "second");

        assertThat(rig.calls).hasSize(2);
        assertThat(rig.replays).hasSize(1);
        assertThat(rig.results).hasSize(2).last().satisfies(result -> {
            assertThat(result.replayOf())
                    .isEqualTo(entry.result().executionId())
                    .isNotEqualTo(result.executionId());
            assertThat(Rig.story(result)).containsExactly("call m success");
        });
    }

    @Test
    void aReplayThatFailsIsANewEntryWhichKeepsTheTaskThatItWasSentTo() {
        replay(rig, failOnce("{'task_type': 't', 'input': 'hi'}"), "second");
        rig.replying(Says.answer("fine"));
        replay(rig, rig.deadLetters.get(1), null);

        assertThat(rig.results).extracting(Result::taskType).containsExactly("t", "second", "second");
        assertThat(rig.results)
                .extracting(Result::requestId)
                .containsOnly(rig.results.getFirst().requestId());
        assertThat(rig.results.get(2).status()).isEqualTo(Result.Status.SUCCESS);
    }

    @Test
    void aRequestOfAnUnknownTaskCanBeSentToOneThatExists() {
        DeadLetter entry = failOnce("{'request_id': 'a', 'task_type': 'gone', 'input': 'hi'}");
        rig.replying(Says.answer("fine"));

        replay(rig, entry, "t");

        assertThat(rig.results).extracting(Result::failureReason).containsExactly(FailureReason.UNKNOWN_TASK, null);
    }

    @Test
    void aReplayOfAnIdThatAnotherRequestHoldsDoesNotOverwriteItsResult() {
        rig.replying(Says.answer("fine")).resultOf("{'request_id': 'a', 'task_type': 't', 'input': 'first'}");
        rig.submit("{'request_id': 'a', 'task_type': 't', 'input': 'other'}").advance(Duration.ofMinutes(1));

        replay(rig, rig.deadLetters.getFirst(), null);

        assertThat(rig.results).hasSize(1);
        assertThat(rig.deadLetters)
                .hasSize(2)
                .allMatch(entry -> entry.result().failureReason() == FailureReason.DUPLICATE_ID);
    }

    @Test
    void aRepeatIsToldWhoseResultIsItsOwnAndWhenThatCame() {
        Result first =
                rig.replying(Says.answer("fine")).resultOf("{'request_id': 'a', 'task_type': 't', 'input': 'hi'}");
        Event finished = rig.events.getLast();

        rig.submit(
                        null,
                        "{\"task_type\": \"t\", \"input\": \"h\\u0069\", \"request_id\": \"a\"}".getBytes(UTF_8),
                        Map.of(Headers.RECEIPT, "r"))
                .advance(Duration.ofMinutes(1));

        assertThat(rig.events)
                .last()
                .extracting(Event::detail, Event::commandId, Event::executionId, Event::resultAt)
                .containsExactly(Event.REPEAT, "r", first.executionId(), finished.at());
    }
}
