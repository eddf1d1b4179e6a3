package dev.weir.policy.agent;

import static dev.weir.policy.agent.Agents.SEARCH;
import static dev.weir.policy.agent.Agents.actions;
import static dev.weir.policy.agent.Agents.lastCall;
import static dev.weir.policy.agent.Agents.plan;
import static dev.weir.policy.agent.Agents.rig;
import static dev.weir.policy.agent.Agents.used;
import static dev.weir.policy.rig.Says.answer;
import static dev.weir.policy.rig.Says.toolCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Result;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.ToolSpec;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.rig.Does;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ToolFaultsTest {
    @Test
    void aToolHasItsOwnRetriesAndThenItsFallback() {
        Rig rig = rig("", "retry: {max_attempts: 2}, fallback: mirror").replying(plan(toolCall("search", SEARCH)));
        rig.using(use -> use.callee().equals("search") ? Does.timeOut() : Does.give("1"));

        Result result = rig.result();

        assertThat(Rig.story(result))
                .containsExactly(
                        "call a success",
                        "tool search timeout",
                        "tool search timeout",
                        "tool mirror success",
                        "call a success");
        assertThat(actions(result)).containsExactly("mirror ok");
        assertThat(result.fallbackUsed()).isFalse();
    }

    @Test
    void aRefusalReachesThePlannerAsAnErrorWithNoRetry() {
        Rig rig = rig("", "fallback: mirror")
                .replying(plan(toolCall("search", SEARCH)))
                .using(use -> Does.refuse("no such page"));

        assertThat(actions(rig.result())).containsExactly("search error");
        assertThat(rig.uses).hasSize(1);
        assertThat(lastCall(rig).parts(Part.ToolResult.class))
                .singleElement()
                .matches(part -> part.isError() && part.content().contains("no such page"));
    }

    @Test
    void aRetryWithTheRequiredArgumentsIsShownToThePlannerAsWhatRan() {
        Rig rig = rig("", "retry_with_required: true")
                .replying(plan(toolCall("search", "{\"q\":\"a\",\"lang\":\"xx\"}")));
        rig.using(use -> Does.refuse("no"));

        rig.result();

        assertThat(used(rig)).containsExactly("search {\"q\":\"a\",\"lang\":\"xx\"}", "search " + SEARCH);
        assertThat(lastCall(rig).parts(Part.ToolCall.class).getFirst().arguments())
                .isEqualTo(SEARCH);
    }

    @Test
    void aCachedResultStaysWithItsTenantAndUserUntilItExpires() {
        Rig rig = rig("", "cache: {ttl: 10m}").replying(plan(toolCall("search", SEARCH)));
        List<Integer> made = new ArrayList<>();

        for (String who : List.of(
                "'user_id': 'u'",
                "'user_id': 'u'",
                "'user_id': 'v'",
                "'user_id': 'u', 'session_id': 's'",
                "'user_id': 'u', 'tenant_id': 'x'")) {
            made.add(rig.submit("{'input': 'hi', " + who + "}")
                    .advance(Duration.ofMinutes(1))
                    .uses
                    .size());
        }
        made.add(rig.advance(Duration.ofMinutes(10))
                .submit("{'input': 'hi', 'user_id': 'u'}")
                .advance(Duration.ofMinutes(1))
                .uses
                .size());

        assertThat(made).containsExactly(1, 1, 2, 3, 4, 5);
        assertThat(rig.results).hasSize(6).allMatch(result -> result.status() == Result.Status.SUCCESS);
    }

    @Test
    void aToolWhoseCircuitIsOpenIsOfferedOnNoPartitionAndAnswersAreDegraded() {
        Rig rig = rig("cache: {ttl: 1h}").replying(answer("done"));
        rig.send("search", new GateMessage.Switch("1", true));
        rig.advance(Duration.ofSeconds(1));

        IntStream.range(0, 12).forEach(n -> rig.submit("{'request_id': 'r" + n + "', 'input': 'hi'}"));
        rig.advance(Duration.ofMinutes(1));

        assertThat(rig.calls)
                .hasSize(12)
                .allSatisfy(call -> assertThat(call.conversation().tools())
                        .extracting(ToolSpec::name)
                        .containsExactly("ticket", "pay", "email"));
        assertThat(rig.results)
                .hasSize(12)
                .allMatch(result -> result.status() == Result.Status.DEGRADED
                        && result.flags().contains("tool_unavailable"));

        rig.send("search", new GateMessage.Switch("2", false));
        assertThat(rig.advance(Duration.ofSeconds(1)).result().status()).isEqualTo(Result.Status.SUCCESS);
    }

    @Test
    void faultsOpenAToolsCircuitAndALaterCallProbesIt() {
        Rig rig = rig("").replying(call -> call.conversation().tools().size() == 4
                        && call.job().briefing().steps().isEmpty()
                ? toolCall("search", SEARCH)
                : answer("done"));
        rig.using(use -> Does.notConnect());
        IntStream.range(0, 30).forEach(n -> rig.submit("{'request_id': 'r" + n + "', 'input': 'hi'}"));

        assertThat(rig.advance(Duration.ofSeconds(20)).results)
                .hasSize(30)
                .allMatch(result -> result.status() == Result.Status.DEGRADED);

        rig.using(use -> Does.give("1")).advance(Duration.ofMinutes(2));
        assertThat(actions(rig.result())).containsExactly("search ok");
    }

    @Test
    void whatAToolSaysThatItCostIsInTheResult() {
        Rig rig = rig("").replying(plan(toolCall("search", SEARCH)))
                .using(use -> Does.costing("1", new BigDecimal("0.5")));

        assertThat(rig.result().costUsd()).isEqualByComparingTo("0.5003");
    }

    @Test
    void callsOfOneStepThatAreGivenBackTogetherEachKeepAPlaceInLine() {
        Rig rig = rig("", "limits: {requests_per_minute: 30}")
                .replying(plan(Says.toolCalls("search", SEARCH, "search", "{\"q\":\"b\"}", "search", "{\"q\":\"c\"}")));
        rig.using(
                _ -> rig.uses.size() <= 3 ? Does.giveBack().after(10_000 - 2_000L * rig.uses.size()) : Does.give("1"));

        rig.submit("{'input': 'hi'}").advance(Duration.ofMinutes(1));

        assertThat(rig.results)
                .singleElement()
                .extracting(Agents::actions)
                .isEqualTo(List.of("search ok", "search ok", "search ok"));
    }
}
