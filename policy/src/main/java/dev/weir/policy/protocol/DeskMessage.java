package dev.weir.policy.protocol;

import dev.weir.model.Outcome;
import dev.weir.model.Priority;
import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.machine.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a model's desk on one partition takes. Its key is the model's name. */
public sealed interface DeskMessage extends Message {

    /**
     * A request's wish for a permit. It is granted, refused or withdrawn.
     *
     * @param chains the digest of its task's chains when it was made
     * @param patient whether it waits, and is not refused, while the model takes no calls
     * @param misses how many permits it has had that ran out before its call could start
     * @param probed whether its last call was a probe, so that another should be the next
     */
    record Ticket(
            String run,
            AttemptId id,
            @Nullable String tenant,
            Priority priority,
            int inputTokens,
            int outputTokens,
            int bytes,
            int chains,
            long deadline,
            boolean patient,
            int misses,
            boolean probed)
            implements DeskMessage {

        public int tokens() {
            return inputTokens + outputTokens;
        }
    }

    record Withdraw(String place) implements DeskMessage {}

    /** Gives a permit back, with what came of it. */
    record Release(
            Permit permit,
            Symptom symptom,
            @Nullable Usage usage,
            long latencyMs,
            long waitMs,
            @Nullable RateLimits limits)
            implements DeskMessage {

        public static Release unused(Permit permit) {
            return new Release(permit, Symptom.UNUSED, null, 0, 0, null);
        }

        public boolean complains() {
            return symptom == Symptom.RATE_LIMITED || symptom == Symptom.QUOTA || waitMs > 0;
        }

        public static Release after(Permit permit, RunMessage.Classified reply) {
            if (reply.circumstance() == Reply.Circumstance.STAGED) {
                return unused(permit);
            }
            return new Release(
                    permit, Symptom.of(reply), reply.usage(), reply.latencyMs(), reply.waitMs(), reply.rateLimits());
        }
    }

    /**
     * The gate's word to a desk.
     *
     * @param slots start times for tickets that wait; those that find none go back
     * @param tokensPerSlot what the gate has counted for each slot
     * @param spare permits to keep for tickets to come, so that those need not wait for the gate
     * @param recall whether the spare permits that the desk holds must go back
     */
    record Lease(Outlook outlook, List<Long> slots, long tokensPerSlot, boolean probe, int spare, boolean recall)
            implements DeskMessage {}

    /**
     * What a desk must know of its model to answer tickets by itself.
     *
     * @param shutUntil until when a ticket that can go elsewhere is refused, for {@code cause}
     * @param msPerTicket the time between a desk's permits where a limit is known, else 0
     * @param tokenLimit the most tokens that any call can get
     * @param tokensPerEstimate how usage has compared with tickets' estimates
     * @param graceMs how late a call may start
     * @param share up to how many permits the desk may keep those that come back, for tickets that wait
     */
    record Outlook(
            int epoch,
            long shutUntil,
            Outcome cause,
            long pausedUntil,
            double msPerTicket,
            long tokenLimit,
            double tokensPerEstimate,
            long graceMs,
            int share) {

        public static final Outlook UNKNOWN = new Outlook(-1, 0, Outcome.PROVIDER_ERROR, 0, 0, Long.MAX_VALUE, 1, 0, 0);
    }
}
