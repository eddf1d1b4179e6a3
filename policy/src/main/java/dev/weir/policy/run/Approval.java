package dev.weir.policy.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.TriageCase;
import dev.weir.policy.agent.Envelope;
import dev.weir.policy.agent.Transcript;
import dev.weir.policy.agent.Use;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Command;
import dev.weir.policy.run.RunState.Paused;
import java.time.Instant;
import java.util.List;

/** One turn of a Run that waits for a person's word on one tool call: one that needs approval, or one whose outcome is unknown. */
final class Approval {
    private static final String EXPIRY = "approval_timeout";

    private final Config config;
    private final Turn turn;
    private final Paused state;
    private final Diary diary;
    private final Dossier dossier;
    private final Use use;

    Approval(Config config, Turn turn, Paused state) {
        this.config = config;
        this.turn = turn;
        this.state = state;
        this.diary = new Diary(turn, state.execution());
        this.dossier = new Dossier(turn.rows());
        this.use = dossier.lastStep(state.history().trail()).uses().get(state.index());
    }

    static RunState open(Closing closing, FailureReason reason, int serial, int index, Use use) {
        Execution execution = closing.execution();
        long now = closing.turn().now();
        String tool = use.state() == Use.State.UNKNOWN
                ? requireNonNull(use.ran()).tool()
                : use.call().name();
        Instant expiry = reason == FailureReason.APPROVAL_REQUIRED
                ? Instant.ofEpochMilli(now)
                        .plus(requireNonNull(closing.config().tools().get(tool))
                                .effects()
                                .approvalTimeout())
                : null;
        String key = Transcript.idempotencyKey(
                execution.terms().tenantId(),
                execution.firstId(),
                closing.history().trail().steps() - 1,
                index,
                use);
        String caseId = closing.announceCase(
                reason, List.of(), serial, new TriageCase.ProposedCall(tool, use.arguments(), key, expiry));
        return new Paused(
                execution.inCase(reason),
                closing.history(),
                caseId,
                now,
                serial,
                index,
                expiry == null ? Machine.NEVER : expiry.toEpochMilli(),
                null);
    }

    RunState commanded(Command command) {
        if (!diary.takesDecision(command, state.caseId(), state.approval())) {
            return state;
        }
        boolean unknown = use.state() == Use.State.UNKNOWN;
        String words = command.text() == null ? "" : ": " + command.text();
        return switch (command.action()) {
            case APPROVE -> unknown ? confirm(command) : approve(command);
            case REJECT ->
                resume(
                        command,
                        unknown
                                ? use.failed(
                                        "outcome_unknown",
                                        "The call may have been made. A person chose not to repeat it" + words)
                                : use.failed("rejected", "A person rejected the call" + words));
            case RETRY ->
                resume(
                        command,
                        unknown
                                ? use.approved(command.by()).in(Use.State.PENDING, null)
                                : use.failed("rejected", "A person sent the call back to be thought over" + words));
            case CANCEL -> {
                new Publisher(config, turn, state.execution()).closed(state.caseId());
                yield new Closing(config, turn, state.execution(), state.history(), 0).cancel(command);
            }
        };
    }

    RunState expired() {
        return resume(
                new Command(state.caseId() + "/expiry", RunMessage.Action.REJECT, EXPIRY, state.caseId(), null),
                use.failed("rejected", "Nobody approved the call in time."));
    }

    RunState checkAgain() {
        return approve(requireNonNull(state.approval()));
    }

    RunState checked(Draft draft) {
        Command approval = requireNonNull(state.approval());
        if (draft.outcome() != Outcome.SUCCESS) {
            diary.refused(approval, String.join("; ", draft.errors()));
            return state.checking(null);
        }
        return resume(
                approval,
                use.with(new JsonText(draft.calls().getFirst().arguments())).approved(approval.by()));
    }

    private RunState approve(Command command) {
        String arguments = command.arguments();
        if (command.text() != null) {
            return refuse(command, "The case is a tool call, which has no output to edit. Give arguments.");
        }
        if (arguments == null) {
            return resume(command, use.approved(command.by()));
        }
        if (state.history().trail().bytes() + arguments.getBytes(UTF_8).length
                > config.limits().transcriptBytes()) {
            return refuse(command, "The arguments are too large.");
        }
        Paused checking = state.checking(command);
        Review.check(
                turn,
                state.execution(),
                checking.serial(),
                Draft.of("", "", "")
                        .as(Draft.Kind.PROPOSAL, null)
                        .calling(List.of(use.call().with(arguments)), List.of(), false));
        return checking;
    }

    /** The person has seen that the call took effect, and may say what it returned. */
    private RunState confirm(Command command) {
        if (command.arguments() != null) {
            return refuse(
                    command,
                    "The call may have been made already, so its arguments cannot change. Approve it as done, retry it, or reject it.");
        }
        String data = requireNonNullElse(command.text(), "A person confirmed that the call took effect.");
        return resume(
                command,
                use.approved(command.by())
                        .in(
                                Use.State.OK,
                                new Envelope(
                                                true,
                                                JsonText.of(TextNode.valueOf(data)),
                                                null,
                                                new Envelope.Meta(use.call().name(), 0, null, false))
                                        .json()));
    }

    private RunState resume(Command command, Use decided) {
        diary.applied(command);
        var publisher = new Publisher(config, turn, state.execution());
        publisher.closed(state.caseId());
        publisher.decided(state.caseId(), command);
        long paused = turn.now() - state.openedAt();
        var router = new Router(
                config,
                turn,
                state.execution().resumed(paused, command.by(), state.caseId()),
                state.history().paused(paused),
                state.serial() + 1);
        router.record(state.index(), decided);
        return router.carryOn();
    }

    private RunState refuse(Command command, String why) {
        diary.refused(command, why);
        return state;
    }
}
