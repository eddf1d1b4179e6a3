package dev.weir.policy.protocol;

import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Headers;
import dev.weir.model.JsonText;
import dev.weir.model.Labelled;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.Step;
import dev.weir.policy.config.Chore;
import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.machine.Message;
import dev.weir.policy.memory.Recollection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the machine of one request takes. */
public sealed interface RunMessage extends Message {

    /** A request that intake has read. With a {@code refusal} it is to fail at once, and if {@code unvetted} its terms are provisional. */
    record Submit(
            Terms terms,
            Origin origin,
            Payload payload,
            @Nullable Refusal refusal,
            boolean unvetted,
            long acceptedAt,
            @Nullable String receipt,
            @Nullable Lineage lineage,
            SessionMessage.@Nullable Place place,
            @Nullable Chore chore)
            implements RunMessage {
        public Submit with(Payload whole, @Nullable Lineage replayed) {
            return new Submit(terms, origin, whole, refusal, unvetted, acceptedAt, receipt, replayed, place, chore);
        }

        public Submit at(SessionMessage.Place inLine) {
            return new Submit(terms, origin, payload, refusal, unvetted, acceptedAt, receipt, lineage, inLine, chore);
        }

        /** The way by which it came in. */
        public String trigger() {
            if (chore != null || lineage != null) {
                return chore != null ? "chore" : "replay";
            }
            Origin marked = origin.with(null, payload.headers());
            return marked.header(Headers.SOURCE)
                    .map(source -> "source:" + source)
                    .or(() -> marked.header(Headers.TRIGGER))
                    .orElse("topic");
        }

        public List<Step> inheritedSteps() {
            return lineage == null || lineage.transcript() == null
                    ? List.of()
                    : lineage.transcript().steps();
        }

        public @Nullable String replayOf() {
            return lineage == null ? null : lineage.replayOf();
        }
    }

    record Refusal(FailureReason reason, String message) {}

    /** The request's turn in its session has come. */
    record Admitted(SessionMessage.Place place, Recollection memory) implements RunMessage {}

    /** The answer to a {@link Job.Vet}. */
    record Vetted(AttemptId id, Terms terms, @Nullable Refusal refusal) implements RunMessage {}

    /** The ticket waits at a model's desk, and is withdrawn by naming its {@code place}. */
    record InLine(AttemptId ticket, String model, String place) implements RunMessage {}

    /** The ticket was made under other chains than today's configuration has. */
    record Outdated(AttemptId ticket) implements RunMessage {}

    record Granted(AttemptId ticket, Permit permit) implements RunMessage {}

    /** The model takes no calls for now, because of {@code cause}. */
    record Refused(AttemptId ticket, String model, Outcome cause) implements RunMessage {}

    /** A budget has set money aside. */
    record Funded(AttemptId id, BudgetMessage.Hold hold) implements RunMessage {}

    /** A budget has no money for the call. If the request {@code waits}, a {@link Resume} follows when it may have. */
    record Unfunded(AttemptId id, String account, boolean waits) implements RunMessage {}

    /** What the cache has. With no answer, a request that joined now leads. */
    record Recalled(AttemptId id, CacheMessage.@Nullable Kept answer) implements RunMessage {}

    /** The word to make the next attempt, from the request itself through {@code retry} or {@code fallback}, or from a budget. */
    record Resume(AttemptId after, long at) implements RunMessage {}

    /**
     * How a call ended.
     *
     * @param errors with a critic's pass, its minor issues
     * @param product a tool's envelope, or the facts that were recalled
     * @param cutShort whether it timed out at the request's deadline, before the model's own timeout
     */
    record Classified(
            AttemptId id,
            Outcome outcome,
            @Nullable Integer httpStatus,
            List<String> errors,
            @Nullable Draft draft,
            @Nullable JsonText product,
            @Nullable Usage usage,
            long startedAt,
            long latencyMs,
            long waitMs,
            @Nullable RateLimits rateLimits,
            Reply.Circumstance circumstance,
            boolean cutShort)
            implements RunMessage {

        /** An attempt that ended with no word from the provider. */
        public static Classified silent(
                AttemptId id, Outcome outcome, String error, long startedAt, Reply.Circumstance circumstance) {
            return new Classified(
                    id, outcome, null, List.of(error), null, null, null, startedAt, 0, 0, null, circumstance, false);
        }
    }

    /** A job has no outcome: its executor died, or else gave it back without starting it. */
    record Unanswered(AttemptId id, boolean lost) implements RunMessage {}

    /** The answer to a {@link Job.OutputCheck}. */
    record Checked(AttemptId id, Draft draft) implements RunMessage {}

    /**
     * A person's decision, answered on {@code events} under its id.
     *
     * @param caseId the case that the person saw; a cancellation needs none
     * @param text the edited output of an approval, the reason for a rejection, or the note of a retry
     * @param arguments with an approval, in place of those of the proposed call
     */
    record Command(
            String id,
            Action action,
            String by,
            @Nullable String caseId,
            @Nullable String text,
            @Nullable String arguments)
            implements RunMessage {
        /** The text of a cancellation that does not mean that the request is unwanted. */
        public static final String TO_BE_RESUMED = "to be resumed";

        public Command(String id, Action action, String by, @Nullable String caseId, @Nullable String text) {
            this(id, action, by, caseId, text, null);
        }
    }

    /** A user's word on a result. */
    record Rating(
            String executionId,
            String requestId,
            @Nullable String tenantId,
            @Nullable String task,
            Event.Feedback feedback,
            String by)
            implements RunMessage {}

    enum Action implements Labelled {
        APPROVE,
        REJECT,
        RETRY,
        CANCEL
    }
}
