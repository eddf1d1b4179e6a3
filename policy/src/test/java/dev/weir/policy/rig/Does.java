package dev.weir.policy.rig;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.Envelope;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.RunMessage;
import java.math.BigDecimal;
import java.util.List;

/** What a scripted tool does with a call, and how long it takes. A null envelope is that of an executor which died, or gave the job back. */
public record Does(Outcome outcome, Reply.Circumstance circumstance, Envelope envelope, long latencyMs) {
    public static Does give(String json) {
        return costing(json, null);
    }

    public static Does costing(String json, BigDecimal usd) {
        return new Does(
                Outcome.SUCCESS,
                Reply.Circumstance.NONE,
                new Envelope(true, new JsonText(json), null, new Envelope.Meta("", 0, usd, false)),
                50);
    }

    public static Does refuse(String why) {
        return new Does(Outcome.BAD_REQUEST, Reply.Circumstance.NONE, Envelope.failed("", "rejected", why), 50);
    }

    public static Does timeOut() {
        return new Does(
                Outcome.TIMEOUT, Reply.Circumstance.UNANSWERED, Envelope.failed("", "timeout", "no answer"), 50);
    }

    public static Does notConnect() {
        return new Does(
                Outcome.PROVIDER_ERROR, Reply.Circumstance.NEVER_SENT, Envelope.failed("", "unavailable", "down"), 5);
    }

    public static Does die() {
        return new Does(Outcome.LOST, Reply.Circumstance.UNANSWERED, null, 12_000);
    }

    /** The executor gets the job too late to start it. */
    public static Does giveBack() {
        return new Does(Outcome.LOST, Reply.Circumstance.NEVER_SENT, null, 5);
    }

    public Does after(long millis) {
        return new Does(outcome, circumstance, envelope, millis);
    }

    RunMessage answer(AttemptId id, long now) {
        return envelope == null
                ? new RunMessage.Unanswered(id, circumstance != Reply.Circumstance.NEVER_SENT)
                : new RunMessage.Classified(
                        id,
                        outcome,
                        null,
                        List.of(),
                        null,
                        envelope.json(),
                        null,
                        now,
                        latencyMs,
                        0,
                        null,
                        circumstance,
                        false);
    }
}
