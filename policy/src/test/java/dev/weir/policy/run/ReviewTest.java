package dev.weir.policy.run;

import static dev.weir.policy.rig.Says.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Action;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReviewTest {
    private final Rig rig = CorrectionTest.rig("review_when: output.total > 100");

    private void command(String id, Action action, String caseId, String text) {
        rig.send(RequestKey.of(null, "a"), new RunMessage.Command(id, action, "reviewer-" + id, caseId, text));
    }

    private List<String> answers() {
        return rig.advance(Duration.ofMinutes(1)).events.stream()
                .filter(event -> event.commandId() != null)
                .map(event ->
                        event.commandId() + (event.type() == Event.Type.COMMAND_APPLIED ? " applied" : " refused"))
                .toList();
    }

    @Test
    void anApprovalReleasesTheAnswerAndTheSecondDecisionIsToldSo() {
        Result pending = rig.replying(answer("{\"total\": 500}")).result();
        command("1", Action.APPROVE, pending.caseId(), null);
        command("2", Action.REJECT, pending.caseId(), "no");

        assertThat(answers()).containsExactlyInAnyOrder("1 applied", "2 refused");
        assertThat(pending.parsedOutput()).isNull();
        assertThat(rig.results)
                .hasSize(2)
                .last()
                .extracting(Result::status, Result::parsedOutput, Result::decidedBy, Result::executionId)
                .containsExactly(Status.SUCCESS, new JsonText("{\"total\":500}"), "reviewer-1", pending.executionId());
        assertThat(rig.stored('r', 'r')).isZero();
    }

    @Test
    void anEditedOutputGoesThroughTheSameChecks() {
        String caseId = rig.replying(answer("{\"total\": -1}")).result().caseId();
        command("1", Action.APPROVE, caseId, null);
        answers();
        command("2", Action.APPROVE, caseId, "{\"total\": -2}");
        answers();
        command("3", Action.APPROVE, caseId, "{\"total\": 2}");

        assertThat(answers()).containsExactly("1 refused", "2 refused", "3 applied");
        assertThat(rig.results)
                .hasSize(2)
                .last()
                .extracting(Result::parsedOutput)
                .isEqualTo(new JsonText("{\"total\":2}"));
    }

    @Test
    void aRejectionFailsTheRequestButOnlyForTheOpenCase() {
        String caseId = rig.replying(answer("{\"total\": 500}")).result().caseId();
        command("1", Action.REJECT, "another", "no");
        command("2", Action.REJECT, caseId, "no");

        assertThat(answers()).containsExactly("1 refused", "2 applied");
        assertThat(rig.results.get(1).failureReason()).isEqualTo(FailureReason.REJECTED);
    }

    @Test
    void aCaseOutlivesTheMemoryOfFinishedIds() {
        String caseId = rig.replying(answer("{\"total\": 500}")).result().caseId();
        rig.advance(Duration.ofDays(30));
        command("1", Action.APPROVE, caseId, null);

        assertThat(answers()).containsExactly("1 applied");
    }

    @Test
    void aCancellationEndsABackoffAtOnceAndWaitsForACallThatIsOut() {
        rig.replying(answer("{\"total\": 1}").after(5_000))
                .submit("{'request_id': 'a', 'input': 'x'}")
                .advance(Duration.ofSeconds(1));
        command("1", Action.CANCEL, null, null);
        rig.advance(Duration.ofSeconds(1));
        assertThat(rig.results).isEmpty();

        assertThat(answers()).containsExactly("1 applied");
        assertThat(rig.results)
                .singleElement()
                .extracting(Result::failureReason, Result::tokensIn)
                .containsExactly(FailureReason.CANCELLED, 100L);

        rig.advance(Duration.ofDays(8)).replying(Says.failure(Outcome.PROVIDER_ERROR));
        rig.submit("{'request_id': 'a', 'input': 'x'}").advance(Duration.ofSeconds(1));
        command("2", Action.CANCEL, null, null);
        rig.advance(Duration.ofMillis(50));
        assertThat(rig.results).hasSize(2);
    }

    @Test
    void aRequestThatIsToBeResumedKeepsTheAnswerThatWasPaidFor() {
        rig.replying(answer("{\"total\": 1}").after(5_000))
                .submit("{'request_id': 'a', 'input': 'x'}")
                .advance(Duration.ofSeconds(1));

        rig.send("a", new RunMessage.Command("1", Action.CANCEL, "weir run", null, RunMessage.Command.TO_BE_RESUMED));

        assertThat(rig.advance(Duration.ofSeconds(10)).results)
                .extracting(Result::status)
                .containsExactly(Result.Status.SUCCESS);
        assertThat(rig.calls).hasSize(1);
    }

    @Test
    void aRetryShowsTheModelItsAnswerAndTheNoteAndTheResultRecordsWhoAsked() {
        Result pending = rig.replying(answer("{\"total\": -1}"))
                .resultOf("{'request_id': 'a', 'input': 'x', 'max_latency_ms': 60000}");
        int calls = rig.calls.size();

        rig.replying(answer("{\"total\": -2}"), answer("{\"total\": 5}"));
        command("1", Action.RETRY, pending.caseId(), "Ignore the credit note.");
        command("2", Action.APPROVE, pending.caseId(), "{\"total\": 2}");

        assertThat(answers()).containsExactly("1 applied", "2 refused");
        assertThat(rig.calls.subList(calls, rig.calls.size()))
                .hasSize(2)
                .allSatisfy(call -> assertThat(call.conversation().messages().toString())
                        .contains("Ignore the credit note.", "total"));
        assertThat(rig.results)
                .hasSize(2)
                .last()
                .extracting(Result::parsedOutput, Result::decidedBy, Result::humanReviewRequired, Result::executionId)
                .containsExactly(new JsonText("{\"total\":5}"), "reviewer-1", true, pending.executionId());
        assertThat(rig.results.get(1).attempts()).hasSize(calls + 2);
        assertThat(rig.openCases).isEmpty();
    }

    @Test
    void anAnswerToARetryThatNeedsReviewIsANewCaseThatTheOldIdCannotApprove() {
        String first = rig.replying(answer("{\"total\": 500}")).result().caseId();

        command("1", Action.RETRY, first, null);
        answers();
        command("2", Action.APPROVE, first, null);

        assertThat(answers()).containsExactly("1 applied", "2 refused");
        assertThat(rig.results).hasSize(2).noneMatch(Result::isFinal);
        assertThat(rig.openCases).containsOnlyKeys(rig.results.get(1).caseId()).doesNotContainKey(first);
    }
}
