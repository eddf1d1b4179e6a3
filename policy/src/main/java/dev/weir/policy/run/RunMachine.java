package dev.weir.policy.run;

import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Submit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The machine of one request id. It starts an execution, knows a repeat, and hands each message to its phase. */
public final class RunMachine implements Machine<RunState, RunMessage> {
    public static final String NO_SUCH_REQUEST = "There is no such request, or it has not been accepted yet.";

    private final Config config;

    public RunMachine(Config config) {
        this.config = config;
    }

    @Override
    public char tag() {
        return 'r';
    }

    @Override
    public Class<RunState> stateType() {
        return RunState.class;
    }

    @Override
    public Class<RunMessage> messageType() {
        return RunMessage.class;
    }

    @Override
    public @Nullable RunState receive(@Nullable RunState state, RunMessage message, Turn turn) {
        return message.accept(new Inbox(state, turn)).orElse(state);
    }

    @Override
    public long dueAt(RunState state) {
        return state.dueAt();
    }

    @Override
    public @Nullable RunState wake(RunState state, Turn turn) {
        if (state instanceof RunState.Unvetted unvetted) {
            return new Opening(config, turn, unvetted.execution()).vet(unvetted.misses());
        }
        if (state instanceof RunState.Consulting consulting) {
            return new Consultation(config, turn, consulting).woken();
        }
        return state instanceof RunState.Working working ? new Work(config, turn, working).woken() : null;
    }

    /** Each method gives the next state, or nothing if the message leaves the state as it is. */
    private final class Inbox implements RunMessage.Handler<Optional<RunState>> {
        private final @Nullable RunState state;
        private final Turn turn;

        Inbox(@Nullable RunState state, Turn turn) {
            this.state = state;
            this.turn = turn;
        }

        @Override
        public Optional<RunState> submitted(Submit submit) {
            Execution execution = Execution.begin(submit, config, turn);
            var opening = new Opening(config, turn, execution);
            var diary = new Diary(turn, execution);
            if (state != null && !(state instanceof RunState.Finished finished && finished.givesWayTo(submit))) {
                boolean same = state.known().contentHash().equals(submit.terms().contentHash());
                diary.duplicate(submit.receipt(), state.known(), same);
                if (!same) {
                    opening.closing().conflict(submit.payload());
                }
                return Optional.empty();
            }
            diary.accepted(submit.receipt());

            new Dossier(turn.rows()).open(submit.payload());
            return Optional.of(submit.unvetted() ? opening.vet(0) : opening.begin(submit.refusal()));
        }

        @Override
        public Optional<RunState> vetted(RunMessage.Vetted vetted) {
            return vetting(vetted.id()).map(unvetted -> opening(unvetted).vetted(vetted));
        }

        @Override
        public Optional<RunState> inLine(RunMessage.InLine notice) {
            Optional<RunState> next =
                    work(notice.ticket(), Call.Phase.ASKING, Call.Phase.PARKED).map(work -> work.inLine(notice));
            if (next.isEmpty()) {
                turn.tell(notice.model(), new DeskMessage.Withdraw(notice.place()));
            }
            return next;
        }

        @Override
        public Optional<RunState> outdated(RunMessage.Outdated outdated) {
            return work(outdated.ticket(), Call.Phase.ASKING, Call.Phase.PARKED).map(Work::outdated);
        }

        @Override
        public Optional<RunState> recalled(RunMessage.Recalled recalled) {
            return state instanceof RunState.Consulting consulting
                            && recalled.id()
                                    .equals(new AttemptId(consulting.execution().id(), consulting.serial()))
                    ? Optional.of(new Consultation(config, turn, consulting).recalled(recalled.answer()))
                    : Optional.empty();
        }

        @Override
        public Optional<RunState> funded(RunMessage.Funded funded) {
            return work(funded.id(), Call.Phase.FUNDING).map(work -> work.funded(funded.hold()));
        }

        @Override
        public Optional<RunState> unfunded(RunMessage.Unfunded unfunded) {
            return work(unfunded.id(), Call.Phase.FUNDING).map(work -> work.unfunded(unfunded));
        }

        @Override
        public Optional<RunState> granted(RunMessage.Granted grant) {
            Optional<RunState> next = work(grant.ticket(), Call.Phase.ASKING, Call.Phase.PARKED)
                    .map(work -> work.granted(grant.permit()));
            if (next.isEmpty()) {
                turn.tell(grant.permit().model(), DeskMessage.Release.unused(grant.permit()));
            }
            return next;
        }

        @Override
        public Optional<RunState> refused(RunMessage.Refused refusal) {
            return work(refusal.ticket(), Call.Phase.ASKING).map(work -> work.refused(refusal));
        }

        @Override
        public Optional<RunState> resumed(RunMessage.Resume resume) {
            return work(resume.after(), Call.Phase.HOPPING, Call.Phase.SHORT).map(work -> work.resumed(resume.at()));
        }

        @Override
        public Optional<RunState> classified(RunMessage.Classified reply) {
            return work(reply.id(), Call.Phase.CALLING).map(work -> work.classified(reply));
        }

        @Override
        public Optional<RunState> unanswered(RunMessage.Unanswered notice) {
            return work(notice.id(), Call.Phase.CALLING)
                    .map(work -> notice.lost() ? work.lost(notice.id()) : work.givenBack())
                    .or(() -> check(notice.id()).map(Review::checkAgain))
                    .or(() -> vetting(notice.id())
                            .map(unvetted -> opening(unvetted).vetLater(unvetted.misses())));
        }

        @Override
        public Optional<RunState> checked(RunMessage.Checked checked) {
            return check(checked.id()).map(review -> review.checked(checked.draft()));
        }

        @Override
        public Optional<RunState> commanded(RunMessage.Command command) {
            if (state instanceof RunState.Working working) {
                return Optional.of(new Work(config, turn, working).commanded(command));
            }
            if (state instanceof RunState.Consulting consulting) {
                return Optional.of(new Consultation(config, turn, consulting).commanded(command));
            }
            if (state instanceof RunState.Unvetted unvetted) {
                return Optional.of(opening(unvetted).commanded(unvetted, command));
            }
            if (state instanceof RunState.InReview review) {
                return Optional.of(new Review(config, turn, review).commanded(command));
            }
            Diary.refused(turn, command, state == null ? NO_SUCH_REQUEST : "It already has its final result.");
            return Optional.empty();
        }

        /** The work that waits for a message about {@code id}; empty if the message is stale. */
        private Optional<Work> work(AttemptId id, Call.Phase... phases) {
            return state instanceof RunState.Working working
                            && id.equals(new AttemptId(
                                    working.execution().id(),
                                    working.answer().call().serial()))
                            && List.of(phases).contains(working.answer().call().phase())
                    ? Optional.of(new Work(config, turn, working))
                    : Optional.empty();
        }

        private Opening opening(RunState.Unvetted unvetted) {
            return new Opening(config, turn, unvetted.execution());
        }

        private Optional<RunState.Unvetted> vetting(AttemptId id) {
            return state instanceof RunState.Unvetted unvetted
                            && id.equals(new AttemptId(unvetted.execution().id(), 0))
                    ? Optional.of(unvetted)
                    : Optional.empty();
        }

        private Optional<Review> check(AttemptId id) {
            return state instanceof RunState.InReview review
                            && review.approval() != null
                            && id.equals(new AttemptId(review.execution().id(), review.serial()))
                    ? Optional.of(new Review(config, turn, review))
                    : Optional.empty();
        }
    }
}
