package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Outcome;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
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
        if (state.approval() != null) {
            return refuse(command, "An approval by " + state.approval().by() + " came first.");
        }
        if (command.action() != RunMessage.Action.CANCEL && !state.caseId().equals(command.caseId())) {
            return refuse(command, "That is not the open case of this request.");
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
            return closed(closing.approve(draft, state.flags(), approval, state.caseId()));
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
                : new Draft(
                        last == null ? "" : last.stage(),
                        last == null ? "" : last.model(),
                        edited,
                        null,
                        null,
                        Outcome.SUCCESS,
                        List.of(),
                        false,
                        false);
        InReview checking = state.checking(approval);
        Execution execution = state.execution();
        turn.send(
                Turn.Hop.ATTEMPTS,
                turn.partition(),
                turn.key(),
                new Job.OutputCheck(
                        new AttemptId(execution.id(), checking.serial()),
                        requireNonNull(execution.terms().taskType()),
                        dossier.request(),
                        draft));
        return checking;
    }

    /** The calls, corrections and time that ran out are granted anew. The money is not. */
    private RunState retry(Command command) {
        diary.applied(command);
        Call.Aim aim =
                new Call.Aim(Purpose.DRAFT, null, state.execution().terms().modelProfile());
        if (state.drafts() > 0) {
            int number = state.drafts() - 1;
            Draft last = dossier.draft(number);
            dossier.keep(number, last.errors().isEmpty() ? last.rejected(last.outcome(), List.of(SENT_BACK)) : last);
            aim = new Call.Aim(Purpose.CORRECT, number, last.stage());
        }
        Execution execution =
                state.execution().retried(new Execution.Retrial(command.by(), state.caseId(), command.text()));
        var answer = new Answer(Call.first(aim, state.serial() + 1), state.drafts(), 0);
        return Work.begin(
                config, turn, new RunState.Working(execution, state.history().renewed(), answer, null));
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
