package dev.weir.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Json;
import dev.weir.model.Result;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each checker passes on sound evidence, and fails when its promise is broken. */
class PromiseTest {
    private static final String GOOD = """
            {"request_id": "a", "status": "success", "final": true, "parsed_output": {"id": "a"},
             "attempts": [{"kind": "call", "outcome": "lost"}, {"kind": "retry", "outcome": "success"}]}""";

    private static List<Promise> broken(int calls, String... results) {
        var evidence = new Evidence(
                Set.of("a"),
                Stream.of(results)
                        .map(json -> Json.read(json.getBytes(UTF_8), Result.class))
                        .toList(),
                Map.of("a", calls));
        return Stream.of(Promise.values())
                .filter(promise -> !promise.check(evidence).passed())
                .toList();
    }

    @Test
    void aCallThatIsRepeatedAsLostBreaksNothing() {
        assertThat(broken(2, GOOD)).isEmpty();
    }

    @Test
    void noResultOrTwoIsALoss() {
        assertThat(broken(0)).containsExactly(Promise.NOTHING_LOST);
        assertThat(broken(2, GOOD, GOOD)).containsExactly(Promise.NOTHING_LOST);
    }

    @Test
    void aCallThatNoAttemptAccountsForIsPaidTwice() {
        assertThat(broken(3, GOOD)).containsExactly(Promise.NOTHING_PAID_TWICE);
        assertThat(broken(2, GOOD.replace("lost", "success"))).containsExactly(Promise.NOTHING_PAID_TWICE);
    }

    @Test
    void anotherRequestsAnswerOrAnAnswerInAFailureIsUnchecked() {
        assertThat(broken(2, GOOD.replace("{\"id\": \"a\"}", "{\"id\": \"b\"}")))
                .containsExactly(Promise.NOTHING_UNCHECKED);
        assertThat(broken(2, GOOD.replace("\"status\": \"success\"", "\"status\": \"failed\"")))
                .containsExactly(Promise.NOTHING_UNCHECKED);
    }
}
