package dev.weir.bench.promise;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.weir.model.Json;
import dev.weir.model.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each checker passes on sound evidence, and it alone fails when its promise is broken. */
class PromiseTest {
    private static final String GOOD = """
            {"request_id": "a", "status": "success", "final": true, "parsed_output": {"id": "a"}, "cost_usd": 0.001,
             "attempts": [{"kind": "call", "outcome": "lost"}, {"kind": "retry", "outcome": "success"}]}""";

    private final List<Evidence.Call> calls =
            new ArrayList<>(Collections.nCopies(2, new Evidence.Call("a", "m", 0, true)));
    private final List<Range<Long>> bystanders = new ArrayList<>(List.of(Range.closed(0L, 100L)));
    private final RangeSet<Long> excused = TreeRangeSet.create();
    private final List<String> crashes = new ArrayList<>();

    private boolean struck = true;

    @BeforeEach
    void keepToTheLimits() {
        callEvery(200, Background.LIMITED);
        callEvery(3_000, Background.SICK);
    }

    private List<Promise> broken(String... results) {
        var evidence = new Evidence(
                Set.of("a"),
                Stream.of(results)
                        .map(json -> Json.read(json.getBytes(UTF_8), Result.class))
                        .toList(),
                calls,
                bystanders,
                excused,
                Duration.ofSeconds(3),
                struck,
                Range.closed(0L, 60_000L),
                crashes);
        return Stream.of(Promise.values())
                .filter(promise -> !promise.check(evidence).passed())
                .toList();
    }

    private void callEvery(long gapMs, String model) {
        calls.removeIf(call -> call.model().equals(model));
        for (long at = 0; at < 60_000; at += gapMs) {
            calls.add(new Evidence.Call("other", model, at, false));
        }
    }

    @Test
    void aCallMayBeRepeatedAsLostOnlyAfterABlow() {
        assertThat(broken(GOOD)).isEmpty();
        struck = false;
        assertThat(broken(GOOD)).containsExactly(Promise.NOTHING_PAID_TWICE);
    }

    @Test
    void noResultOrTwoOrAStrangersIsALoss() {
        assertThat(broken()).containsExactly(Promise.NOTHING_LOST);
        assertThat(broken(GOOD, GOOD)).containsExactly(Promise.NOTHING_LOST);
        assertThat(broken(GOOD, GOOD.replace("\"a\"", "\"b\""))).containsExactly(Promise.NOTHING_LOST);
    }

    @Test
    void aGoodAnswerThatIsAskedForAgainOrAnUnlistedCallIsPaidTwice() {
        assertThat(broken(GOOD.replace("lost", "provider_error"))).containsExactly(Promise.NOTHING_PAID_TWICE);
        calls.add(new Evidence.Call("a", "m", 0, false));
        assertThat(broken(GOOD)).containsExactly(Promise.NOTHING_PAID_TWICE);
    }

    @Test
    void anotherRequestsAnswerOrAnAnswerInAFailureIsUnchecked() {
        assertThat(broken(GOOD.replace("{\"id\": \"a\"}", "{\"id\": \"b\"}")))
                .containsExactly(Promise.NOTHING_UNCHECKED);
        assertThat(broken(GOOD.replace("\"status\": \"success\"", "\"status\": \"failed\"")))
                .containsExactly(Promise.NOTHING_UNCHECKED);
    }

    @Test
    void eachCapIsChecked() {
        String correction = "{\"kind\": \"correction\", \"outcome\": \"rule_violation\"},";
        String retry = "{\"kind\": \"retry\", \"outcome\": \"timeout\"},";
        assertThat(broken(GOOD.replace("0.001", "0.003"))).containsExactly(Promise.NOTHING_UNCHECKED);
        assertThat(broken(GOOD.replace("[", "[" + correction.repeat(3)))).containsExactly(Promise.NOTHING_UNCHECKED);
        assertThat(broken(GOOD.replace("[", "[" + retry.repeat(11)))).containsExactly(Promise.NOTHING_UNCHECKED);
    }

    @Test
    void aBystanderMayWaitOnlyWhileThePipelineIsBroken() {
        bystanders.add(Range.closed(1_000L, 21_000L));
        excused.add(Range.closed(0L, 10_000L));
        assertThat(broken(GOOD)).containsExactly(Promise.NOBODY_DELAYED);
        excused.add(Range.closed(10_000L, 20_000L));
        assertThat(broken(GOOD)).isEmpty();
        crashes.add("instance 0 exited with 3");
        assertThat(broken(GOOD)).containsExactly(Promise.NOBODY_DELAYED);
    }

    @Test
    void twoInstancesThatEachKeepTheLimitOrEachProbeAreNotOneClient() {

        callEvery(1_500, Background.SICK);
        assertThat(broken(GOOD)).containsExactly(Promise.ONE_CLIENT);
        callEvery(3_000, Background.SICK);
        callEvery(100, Background.LIMITED);
        assertThat(broken(GOOD)).containsExactly(Promise.ONE_CLIENT);
    }
}
