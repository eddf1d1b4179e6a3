package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage.Command;
import dev.weir.policy.run.RunState.InReview;
import java.util.List;

/** One turn of a Run that waits for a person. The first decision wins, and any other is told so. */
final class Review {
    private static final String SENT_BACK = "A reviewer read this answer and did not accept it.";

    private final Config config;
    private final Turn turn;
    private final InReview state;
    private final Closing closing;
    private final Diary diary;
    private final Dossier dossier;

    Review(Config config, Turn turn, InReview state) {
        this.config = config;
        this.turn = turn;
        this.state = state;
        this.closing = new Closing(config, turn, state.execution(), state.history(), state.drafts());
        this.diary = new Diary(turn, state.execution());
        this.dossier = new Dossier(turn.rows());
    }

    RunState commanded(Command command) {
        if (!diary.takesDecision(command, state.caseId(), state.approval())) {
            return state;
        }

        return switch (command.action()) {
            case APPROVE ->
                command.text() == null && state.drafts() == 0
                        ? refuse(command, "The case holds no answer. Give an output to approve.")
                        : check(command);
            case REJECT -> closed(closing.reject(command, state.caseId()));
            case RETRY -> closed(retry(command));
            case CANCEL -> closed(closing.cancel(command));
        };
    }

    RunState checkAgain() {
        return check(requireNonNull(state.approval()));
    }

    RunState checked(Draft draft) {
        Command approval = requireNonNull(state.approval());
        if (draft.outcome() == Outcome.SUCCESS) {
            return closed(
                    draft.kind() == Draft.Kind.PROPOSAL
                            ? act(draft, approval)
                            : closing.approve(draft, state.flags(), approval, state.caseId()));
        }
        diary.refused(approval, "The output does not pass the checks: " + String.join("; ", draft.errors()));
        return state.checking(null);
    }

    private RunState check(Command approval) {
        Draft last = state.drafts() == 0 ? null : dossier.draft(state.drafts() - 1);
        String edited = approval.text();
        if (edited == null && requireNonNull(last).outcome() == Outcome.TRUNCATED) {
            return refuse(approval, "The answer was cut off. Give a whole output to approve.");
        }
        Draft draft = edited == null
                ? requireNonNull(last)
                : Draft.of(last == null ? "" : last.stage(), last == null ? "" : last.model(), edited);
        String arguments = approval.arguments();
        if (arguments != null
                && (draft.kind() != Draft.Kind.PROPOSAL || draft.calls().size() != 1)) {
            return refuse(approval, "The case is not one tool call, so it has no arguments to edit.");
        }
        InReview checking = state.checking(approval);
        check(
                turn,
                state.execution(),
                checking.serial(),
                arguments == null
                        ? draft
                        : draft.calling(List.of(draft.calls().getFirst().with(arguments)), List.of(), false));
        return checking;
    }

    static void check(Turn turn, Execution execution, int serial, Draft draft) {
        turn.send(
                Turn.Hop.ATTEMPTS,
                turn.partition(),
                turn.key(),
                new Job.OutputCheck(
                        new AttemptId(execution.id(), serial),
                        requireNonNull(execution.terms().taskType()),
                        new Dossier(turn.rows()).request(),
                        draft));
    }

    /** One approval stands for one call, so of several each that needs its own gets its own case. */
    private RunState act(Draft proposal, Command approval) {
        diary.applied(approval);
        Task task = config.task(state.execution().terms().taskType());
        if (task == null) {
            return closing.fail(FailureReason.UNKNOWN_TASK);
        }
        var resumed = new Closing(
                config, turn, resumed(approval), state.history().paused(turn.now() - state.openedAt()), state.drafts());
        return new Routing(task, resumed, state.serial() + 1)
                .act(proposal, proposal.calls().size() == 1 ? approval.by() : null);
    }

    private Execution resumed(Command command) {
        return state.execution().resumed(turn.now() - state.openedAt(), command.by(), state.caseId());
    }

    /** The calls, corrections and time that ran out are granted anew. The money is not. */
    private RunState retry(Command command) {
        diary.applied(command);
        Trail trail = state.history().trail();
        Call.Aim aim = new Call.Aim(
                Purpose.DRAFT,
                null,
                trail.stage() != null
                        ? trail.stage()
                        : state.execution().terms().modelProfile());

        if (state.drafts() > 0) {
            int number = state.drafts() - 1;
            Draft last = dossier.draft(number);
            dossier.keep(number, last.errors().isEmpty() ? last.rejected(last.outcome(), List.of(SENT_BACK)) : last);
            aim = new Call.Aim(Purpose.CORRECT, number, trail.inChain(last.stage()));
        }
        Execution execution = resumed(command).retried(new Execution.Retrial(command.text()));
        return Work.begin(
                config,
                turn,
                execution,
                state.history().renewed(),
                new Answer(Call.first(aim, state.serial() + 1), state.drafts(), 0));
    }

    private RunState closed(RunState next) {
        new Publisher(config, turn, state.execution()).closed(state.caseId());
        return next;
    }

    private RunState refuse(Command command, String why) {
        diary.refused(command, why);
        return state;
    }
}
