package dev.weir.policy.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.FailureReason;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A request whose checks run long is checked by an executor, and ends as it would have at intake. */
class SlowChecksTest {
    private static final String LONG_LIST = Collections.nCopies(40_000, 1).toString();

    private final Rig rig = new Rig("""
            models: {small: {}, large: {}}
            tasks:
              t:
                models: small
                input_schema: {type: array, items: {type: integer}}
                routes: [{when: "input.all(n, n == 1)", models: large}]
            """).replying(Says.answer("fine"));

    private static String request(String input) {
        return "{'request_id': 'a', 'input': " + input + "}";
    }

    @Test
    void aQuickCheckTakesNoJob() {
        assertThat(rig.resultOf(request("[1]")).model()).isEqualTo("large");
        assertThat(rig.hops).containsOnlyOnce(Turn.Hop.ATTEMPTS);
    }

    @Test
    void aSoundRequestTakesItsRouteAndARepeatMeanwhileIsKnown() {
        rig.disturbing(delays -> List.of(1_000L, 2_000L));
        rig.submit(request(LONG_LIST));

        assertThat(Rig.story(rig.resultOf(request(LONG_LIST)))).containsExactly("call large success");
        assertThat(rig.hops).filteredOn(Turn.Hop.ATTEMPTS::equals).hasSize(2);
        assertThat(rig.deadLetters).isEmpty();
    }

    @Test
    void aFaultThatOnlyTheWholeCheckFindsIsNamed() {
        Result result = rig.resultOf(request(LONG_LIST.replace("]", ", 'x']")));

        assertThat(result.failureReason()).isEqualTo(FailureReason.INVALID_REQUEST);
        assertThat(result.message()).contains("40000");
        assertThat(rig.calls).isEmpty();
    }

    @Test
    void aCheckThatIsLostIsMadeAgain() {
        rig.disturbing(delays -> List.of());
        rig.submit(request(LONG_LIST)).advance(Duration.ofSeconds(20));
        rig.disturbing(delays -> delays);

        rig.send(
                RequestKey.of(null, "a"),
                new RunMessage.Unanswered(new AttemptId(rig.events.getFirst().executionId(), 0), true));
        rig.advance(Duration.ofSeconds(5));

        assertThat(rig.results).extracting(Result::status).containsExactly(Result.Status.SUCCESS);
    }
}
