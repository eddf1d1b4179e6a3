package dev.weir.policy.run;

import dev.weir.model.Event;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.EventBuilder;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Submit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes one message to the phase that waits for it. Each method gives the next state, or nothing if the message is stale. */
record Inbox(Config config, @Nullable RunState state, Turn turn) {
    Optional<RunState> take(RunMessage message) {
        return switch (message) {
            case Submit submit -> submitted(submit);
            case RunMessage.Admitted admitted -> admitted(admitted);
            case RunMessage.Vetted vetted -> vetted(vetted);
            case RunMessage.Granted granted -> granted(granted);
            case RunMessage.InLine notice -> inLine(notice);
            case RunMessage.Outdated outdated -> outdated(outdated);
            case RunMessage.Refused refused -> refused(refused);
            case RunMessage.Funded funded -> funded(funded);
            case RunMessage.Unfunded unfunded -> unfunded(unfunded);
            case RunMessage.Recalled recalled -> recalled(recalled);
            case RunMessage.Resume resume -> resumed(resume);
            case RunMessage.Classified reply -> classified(reply);
            case RunMessage.Unanswered notice -> unanswered(notice);
            case RunMessage.Checked checked -> checked(checked);
            case RunMessage.Command command -> commanded(command);
            case RunMessage.Rating rating -> rated(rating);
        };
    }

    private Optional<RunState> submitted(Submit submit) {
        Execution execution = Execution.begin(submit, config, turn);
        var opening = new Opening(config, turn, execution);
        var diary = new Diary(turn, execution);
        if (state != null && !(state instanceof RunState.Finished finished && finished.givesWayTo(submit))) {
            boolean same = state.known().contentHash().equals(submit.terms().contentHash());
            diary.duplicate(submit.receipt(), state.known(), same);
            if (!same) {
                opening.closing()
                        .conflict(
                                submit.payload(),
                                submit.lineage() == null
                                        ? null
                                        : submit.lineage().transcript());
            }
            opening.closing().leaveSession();
            return Optional.empty();
        }
        diary.accepted(submit);
        new Dossier(turn.rows()).open(submit.payload(), submit.inheritedSteps());
        return Optional.of(opening.submitted(submit));
    }

    private Optional<RunState> admitted(RunMessage.Admitted admitted) {
        return state instanceof RunState.InSession queued
                        && admitted.place().equals(queued.execution().place())
                ? Optional.of(new Opening(config, turn, queued.execution()).admitted(queued, admitted.memory()))
                : Optional.empty();
    }

    private Optional<RunState> vetted(RunMessage.Vetted vetted) {
        return vetting(vetted.id()).map(unvetted -> opening(unvetted).vetted(vetted));
    }

    private Optional<RunState> inLine(RunMessage.InLine notice) {
        Optional<RunState> next =
                work(notice.ticket(), Call.Phase.ASKING, Call.Phase.PARKED).map(work -> work.inLine(notice));
        if (next.isEmpty()) {
            turn.tell(notice.model(), new DeskMessage.Withdraw(notice.place()));
        }
        return next;
    }

    private Optional<RunState> outdated(RunMessage.Outdated outdated) {
        return work(outdated.ticket(), Call.Phase.ASKING, Call.Phase.PARKED).map(CallTurn::outdated);
    }

    private Optional<RunState> recalled(RunMessage.Recalled recalled) {
        if (state instanceof RunState.Consulting consulting
                && isAt(recalled.id(), consulting.execution(), consulting.serial())) {
            return Optional.of(new Consultation(config, turn, consulting).recalled(recalled.answer()));
        }
        return toolWork(recalled.id(), Call.Phase.CONSULTING).map(work -> work.recalled(recalled.answer()));
    }

    private Optional<RunState> funded(RunMessage.Funded funded) {
        return work(funded.id(), Call.Phase.FUNDING).map(work -> work.funded(funded.hold()));
    }

    private Optional<RunState> unfunded(RunMessage.Unfunded unfunded) {
        return work(unfunded.id(), Call.Phase.FUNDING).map(work -> work.unfunded(unfunded));
    }

    private Optional<RunState> granted(RunMessage.Granted grant) {
        Optional<RunState> next =
                work(grant.ticket(), Call.Phase.ASKING, Call.Phase.PARKED).map(work -> work.granted(grant.permit()));
        if (next.isEmpty()) {
            turn.tell(grant.permit().model(), DeskMessage.Release.unused(grant.permit()));
        }
        return next;
    }

    private Optional<RunState> refused(RunMessage.Refused refusal) {
        return work(refusal.ticket(), Call.Phase.ASKING).map(work -> work.refused(refusal));
    }

    private Optional<RunState> resumed(RunMessage.Resume resume) {
        return work(resume.after(), Call.Phase.HOPPING, Call.Phase.SHORT).map(work -> work.resumed(resume.at()));
    }

    private Optional<RunState> classified(RunMessage.Classified reply) {
        return work(reply.id(), Call.Phase.CALLING).map(work -> work.classified(reply));
    }

    private Optional<RunState> unanswered(RunMessage.Unanswered notice) {
        return work(notice.id(), Call.Phase.CALLING)
                .map(work -> notice.lost() ? work.lost(notice.id()) : work.givenBack())
                .or(() -> review(notice.id()).map(Review::checkAgain))
                .or(() -> approval(notice.id()).map(Approval::checkAgain))
                .or(() -> vetting(notice.id()).map(unvetted -> opening(unvetted).vetLater(unvetted.misses())));
    }

    private Optional<RunState> checked(RunMessage.Checked checked) {
        return review(checked.id())
                .map(review -> review.checked(checked.draft()))
                .or(() -> approval(checked.id()).map(approval -> approval.checked(checked.draft())));
    }

    private Optional<RunState> commanded(RunMessage.Command command) {
        if (state == null) {
            Diary.refused(turn, command, RunMachine.NO_SUCH_REQUEST);
            return Optional.empty();
        }
        return Optional.of(state.commanded(config, turn, command));
    }

    /** It outlives the Run, so it only passes through. */
    private Optional<RunState> rated(RunMessage.Rating rating) {
        new EventBuilder(turn, Event.Type.FEEDBACK)
                .of(rating.executionId(), rating.requestId(), rating.tenantId(), rating.task())
                .detail("rated " + (rating.feedback().score() > 0 ? "good" : "bad") + " by " + rating.by())
                .with(rating.feedback())
                .publish();
        return Optional.empty();
    }

    private Optional<? extends CallTurn> work(AttemptId id, Call.Phase... phases) {
        return state instanceof RunState.Working working
                        && awaits(working.execution(), working.answer().call(), id, phases)
                ? Optional.of(new Work(config, turn, working))
                : toolWork(id, phases);
    }

    private Optional<ToolWork> toolWork(AttemptId id, Call.Phase... phases) {
        return state instanceof RunState.Acting acting
                ? acting.calls().stream()
                        .filter(call -> awaits(acting.execution(), call, id, phases))
                        .findFirst()
                        .map(call -> new ToolWork(config, turn, acting, call))
                : Optional.empty();
    }

    private Opening opening(RunState.Unvetted unvetted) {
        return new Opening(config, turn, unvetted.execution());
    }

    private Optional<RunState.Unvetted> vetting(AttemptId id) {
        return state instanceof RunState.Unvetted unvetted && isAt(id, unvetted.execution(), 0)
                ? Optional.of(unvetted)
                : Optional.empty();
    }

    private Optional<Review> review(AttemptId id) {
        return state instanceof RunState.InReview review
                        && review.approval() != null
                        && isAt(id, review.execution(), review.serial())
                ? Optional.of(new Review(config, turn, review))
                : Optional.empty();
    }

    private Optional<Approval> approval(AttemptId id) {
        return state instanceof RunState.Paused paused
                        && paused.approval() != null
                        && isAt(id, paused.execution(), paused.serial())
                ? Optional.of(new Approval(config, turn, paused))
                : Optional.empty();
    }

    private static boolean awaits(Execution execution, Call call, AttemptId id, Call.Phase... phases) {
        return id.equals(execution.idOf(call)) && List.of(phases).contains(call.phase());
    }

    private static boolean isAt(AttemptId id, Execution execution, int serial) {
        return id.equals(new AttemptId(execution.id(), serial));
    }
}
