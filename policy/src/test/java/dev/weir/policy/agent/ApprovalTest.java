package dev.weir.policy.agent;

import static dev.weir.policy.agent.Agents.EMAIL;
import static dev.weir.policy.agent.Agents.actions;
import static dev.weir.policy.agent.Agents.config;
import static dev.weir.policy.agent.Agents.decide;
import static dev.weir.policy.agent.Agents.last;
import static dev.weir.policy.agent.Agents.lastCall;
import static dev.weir.policy.agent.Agents.plan;
import static dev.weir.policy.agent.Agents.rig;
import static dev.weir.policy.agent.Agents.used;
import static dev.weir.policy.protocol.RunMessage.Action.APPROVE;
import static dev.weir.policy.protocol.RunMessage.Action.REJECT;
import static dev.weir.policy.rig.Says.toolCall;
import static dev.weir.policy.rig.Says.toolCalls;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.policy.config.Notify;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.gate.Desk;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ApprovalTest {
    private static final String OTHER = "{\"to\":\"b@example.com\"}";

    @Test
    void aCallWaitsForDaysThroughARestartAndHoldsNoDeadlineOrPermit() {
        String task = "max_latency_ms: 5000";
        Rig rig = rig(task).replying(plan(toolCall("email", EMAIL)));
        Result pending = rig.resultOf("{'request_id': 'a', 'input': 'hi', 'max_latency_ms': 5000}");
        rig.advance(Duration.ofDays(3)).restart(config(task, ""));

        assertThat(pending)
                .returns(FailureReason.APPROVAL_REQUIRED, Result::failureReason)
                .returns(List.of(), Result::actions);
        assertThat(rig.cases.getFirst().proposedCall().arguments()).hasToString(EMAIL);
        assertThat(rig.states('d', Desk.class)).allMatch(desk -> desk.running() == 0);
        Result result = decide(rig, APPROVE, null, null);

        assertThat(result).returns(Result.Status.SUCCESS, Result::status).returns(pending.caseId(), Result::caseId);
        assertThat(result.actions().getFirst().approvedBy()).isEqualTo("reviewer");
        assertThat(used(rig)).containsExactly("email " + EMAIL);
        assertThat(rig.openCases).isEmpty();
    }

    @Test
    void editedArgumentsPassTheSameChecksAndExactlyTheyRun() {
        Rig rig = rig("").replying(plan(toolCall("email", EMAIL)));
        rig.result();

        for (String bad : List.of("{\"to\": \"Example Mill\"}", "{}", "[1]", "to")) {
            assertThat(decide(rig, APPROVE, null, bad).isFinal()).isFalse();
        }
        decide(rig, APPROVE, null, OTHER);

        assertThat(used(rig)).containsExactly("email " + OTHER);
        assertThat(lastCall(rig).text()).contains(OTHER);
    }

    @Test
    void eachCallHasItsOwnCaseAndAnOldCaseApprovesNothing() {
        Rig rig = rig("").replying(plan(toolCalls("email", EMAIL, "email", OTHER)));
        Result first = rig.result();
        Result second = decide(rig, REJECT, "wrong customer", null);
        rig.send("a", new RunMessage.Command("late", APPROVE, "other", first.caseId(), null));

        assertThat(rig.advance(Duration.ofMinutes(1)).uses).isEmpty();
        assertThat(second.caseId()).isNotEqualTo(first.caseId());
        decide(rig, APPROVE, null, null);
        assertThat(used(rig)).containsExactly("email " + OTHER);
        assertThat(lastCall(rig).parts(Part.ToolResult.class).getFirst())
                .matches(part -> part.isError() && part.content().contains("wrong customer"));
    }

    @Test
    void expiryRejects() {
        Rig rig = rig("").replying(plan(toolCall("email", EMAIL)));
        rig.result();

        assertThat(last(rig.advance(Duration.ofDays(6))).isFinal()).isFalse();
        assertThat(last(rig.advance(Duration.ofDays(1))))
                .returns("done", Result::rawOutput)
                .returns("approval_timeout", Result::decidedBy);
        assertThat(rig.uses).isEmpty();
        assertThat(rig.openCases).isEmpty();
    }

    @Test
    void anApprovedCallWaitsOutAnOpenCircuit() {
        Rig rig = rig("").replying(plan(toolCall("email", EMAIL)));
        rig.result();
        rig.send("email", new GateMessage.Switch("1", true));
        rig.advance(Duration.ofSeconds(1));

        assertThat(decide(rig, APPROVE, null, null).isFinal()).isFalse();
        rig.send("email", new GateMessage.Switch("2", false));

        assertThat(actions(last(rig.advance(Duration.ofMinutes(1))))).containsExactly("email ok");
    }

    @Test
    void slackGetsButtonsOnlyForArgumentsThatItShowsWholeAndAsText() {
        List<String> slack = new ArrayList<>();
        List<String> webhook = new ArrayList<>();
        var rig = new Rig(
                "notify: {slack: 'http://127.0.0.1:1', webhook: 'http://127.0.0.1:1', slack_signing_secret: s}\n"
                        + config("", ""));
        rig.receiving(post -> {
            (post.webhook().equals(Notify.SLACK) ? slack : webhook).add(new String(post.json(), UTF_8));
            return "";
        });

        rig.replying(toolCall("email", "{\"to\":\"<!channel>@" + (char) 0x202e + "\"}"))
                .resultOf("{'input': 'hi'}");
        rig.replying(toolCall("email", "{\"to\":\"@" + "<".repeat(2_000) + "\"}"))
                .resultOf("{'input': 'hi'}");

        assertThat(slack.getFirst())
                .contains("&lt;!channel&gt;@\\\\u202e", "weir_approve", "weir_reject")
                .doesNotContain("mrkdwn");
        assertThat(slack.get(1)).doesNotContain("weir_approve");
        assertThat(webhook.getFirst()).contains("email").doesNotContain("channel");
    }
}
