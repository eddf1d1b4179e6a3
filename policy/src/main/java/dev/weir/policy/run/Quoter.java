package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.config.Model;
import dev.weir.policy.config.Price;
import dev.weir.policy.conversation.Prompts;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.InvalidRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one Call would cost at each of its options, and what it would take of their limits. */
final class Quoter {
    private final Scope scope;
    private final Call call;
    private final Purpose purpose;
    private final Map<Chain.Option, Long> bounds = new HashMap<>();

    Quoter(Scope scope, Call call) {
        this.scope = scope;
        this.call = call;
        this.purpose = call.aim().purpose();
    }

    /** The call's worst case, within what is left of the request's cap and within {@code limit}. */
    Optional<Quote> quote(Chain.Option option, long limit) {
        long money = Math.min(limit, scope.allowance().moneyLeft());
        if (purpose == Purpose.TOOL) {
            long price =
                    requireNonNull(scope.config().tools().get(option.model())).price();
            return price == 0 || price <= money ? Optional.of(new Quote(null, price, price)) : Optional.empty();
        }
        Integer outputCap = outputCap(option);
        // The cap of a run also covers requests that it did not submit, whose models may have no price.
        return money == Money.UNLIMITED && scope.accounts().isEmpty()
                ? Optional.of(new Quote(outputCap, 0, 0))
                : Optional.ofNullable(model(option).price())
                        .flatMap(price -> Allowance.quote(price, outputCap, inputBound(option, price), money));
    }

    boolean isAffordable(Chain.Option option) {
        if (scope.allowance().moneyLeft() != Money.UNLIMITED) {
            return quote(option, Money.UNLIMITED).isPresent();
        }
        return purpose == Purpose.TOOL
                || scope.accounts().isEmpty()
                || model(option).price() != null;
    }

    DeskMessage.Ticket ticket(Chain.Option option, AttemptId id, boolean patient) {
        Terms terms = scope.execution().terms();
        Integer maxChars = option.stage().maxInputChars();
        int stepBytes = scope.history().trail().bytes();
        int input = switch (purpose) {
            case TOOL -> 0;
            case REPAIR, RECALL, MEMORISE -> Tokens.TYPICAL_ANSWER;
            case DRAFT, CORRECT, REWRITE, CRITIQUE -> terms.promptTokens() + stepBytes / Tokens.CHARS_PER_TOKEN;
        };
        Call.Made last = call.last();
        return new DeskMessage.Ticket(
                scope.turn().key(),
                id,
                terms.tenantId(),
                terms.priority(),
                maxChars == null ? input : Math.min(input, maxChars / Tokens.CHARS_PER_TOKEN),
                purpose == Purpose.TOOL
                        ? 0
                        : Math.min(Tokens.TYPICAL_ANSWER, requireNonNullElse(outputCap(option), Integer.MAX_VALUE)),
                terms.bytes() + stepBytes,
                scope.task().chains(),
                scope.allowance().deadline(),
                patient,
                call.triesAt(option.stage().name()).misses(),
                last != null && last.probe());
    }

    /** The caller's cap is on its answer, and no doubling passes it. */
    private @Nullable Integer outputCap(Chain.Option option) {
        if (purpose.embeds()) {
            return 0;
        }
        Integer configured = configuredCap(option);
        Integer asked =
                purpose == Purpose.CRITIQUE ? null : scope.execution().terms().maxOutputTokens();
        return asked == null || (configured != null && configured < asked) ? configured : asked;
    }

    private @Nullable Integer configuredCap(Chain.Option option) {
        Integer doubled = call.triesAt(option.stage().name()).lessons().outputCap();
        if (doubled != null) {
            return doubled;
        }
        Integer ofTask = purpose == Purpose.CRITIQUE ? null : scope.task().maxOutputTokens();
        return ofTask != null ? ofTask : model(option).maxOutputTokens();
    }

    private long inputBound(Chain.Option option, Price price) {
        return bounds.computeIfAbsent(option, absent -> {
            var orders = new Orders(scope, call);
            try {
                return purpose.embeds()
                        ? orders.embeddingBound()
                        : Tokens.bound(
                                Prompts.of(
                                        scope.config(),
                                        scope.task(),
                                        option.stage(),
                                        option.model(),
                                        Content.of(scope.dossier().request()),
                                        orders.briefing()),
                                price);
            } catch (InvalidRequest e) {
                // The prompt has changed since intake. The executor will refuse it with no call.
                return 0L;
            }
        });
    }

    private Model model(Chain.Option option) {
        return requireNonNull(scope.config().models().get(option.model()));
    }
}
