package dev.weir.policy.run;

import dev.weir.model.Outcome;
import dev.weir.policy.agent.Envelope;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Price;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.conversation.Usage;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.RunMessage.Classified;
import dev.weir.policy.protocol.Symptom;
import java.math.BigDecimal;

/** What an attempt is charged. A call that may have been billed without saying for what is charged all that was held for it. */
record Billing(Config config, Execution execution, Call.Flight flight, Classified reply) {
    History.Bill ofModel() {
        Model model = config.models().get(flight.permit().model());
        Price price = model == null ? null : model.price();
        Usage usage = reply.usage();
        if (reply.circumstance() == Reply.Circumstance.STAGED) {
            return new History.Bill(Usage.NONE, price == null ? null : 0L, usage != null);
        }
        if (usage != null) {
            return new History.Bill(usage, price == null ? null : Money.cost(price, usage), true);
        }
        boolean paid = mayHaveRun() || reply.draft() != null || reply.outcome() == Outcome.CRITIC_REJECTED;
        boolean failedProbe = flight.permit().probe() && Symptom.of(reply) == Symptom.FAULT;
        if (price == null || !paid) {
            return new History.Bill(Usage.NONE, price == null ? null : 0L, paid && !failedProbe);
        }
        long reserved = flight.quote().reserved();
        int written = reply.draft() == null ? 0 : reply.draft().shown().length() / Tokens.CHARS_PER_TOKEN;
        long cost = reserved > 0
                ? reserved
                : Money.cost(price, new Usage(execution.terms().promptTokens(), 0, written));
        return new History.Bill(Usage.NONE, cost, !failedProbe);
    }

    /** What the tool states, else its price. It counts against no cap on calls. */
    History.Bill ofTool() {
        BigDecimal stated = reply.product() == null
                ? null
                : Envelope.of(reply.product()).meta().costUsd();
        long cost = stated != null
                ? Money.fromUsd(stated)
                : mayHaveRun() ? flight.quote().reserved() : 0;
        return new History.Bill(Usage.NONE, cost == 0 ? null : cost, false);
    }

    private boolean mayHaveRun() {
        return reply.circumstance() == Reply.Circumstance.UNANSWERED || reply.outcome() == Outcome.SUCCESS;
    }
}
