package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.config.Model;
import dev.weir.policy.config.Price;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Prompts;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.InvalidRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The models that one Call may use, as today's configuration has them, and what a call to each would cost. */
final class Chain {
    private final Scope scope;
    private final Call call;
    private final List<Stage> stages;
    private final Map<Option, Long> bounds = new HashMap<>();

    /** One model of one stage. */
    record Option(Stage stage, String model) {
        int weight() {
            return requireNonNull(stage.pool().get(model));
        }
    }

    Chain(Scope scope, Call call) {
        this.scope = scope;
        this.call = call;
        Task task = scope.task();
        this.stages = switch (call.aim().purpose()) {
            case CRITIQUE ->
                Stream.ofNullable(task.critic())
                        .map(critic -> Stage.of(critic.model()))
                        .toList();
            case REPAIR -> Stream.ofNullable(task.repairModel()).map(Stage::of).toList();
            case DRAFT, CORRECT, REWRITE ->
                task.chain(scope.execution().terms().route(), call.aim().startAt());
        };
    }

    boolean startsWith(String stage) {
        return !stages.isEmpty() && stages.get(0).name().equals(stage);
    }

    boolean isSpent() {
        return stages.stream()
                .allMatch(stage ->
                        stage.pool().keySet().stream().allMatch(model -> call.isDoneWith(stage.name(), model)));
    }

    /** What is not spent and fits the request's cost cap, in order; only of one stage if the task would rather wait. */
    List<Option> usable() {
        boolean capped = scope.allowance().moneyLeft() != Money.UNLIMITED;
        List<Option> options = new ArrayList<>();
        for (Stage stage : stages) {
            if (!options.isEmpty() && scope.task().onUnavailable() == Task.OnUnavailable.WAIT) {
                break;
            }
            for (String model : stage.pool().keySet()) {
                var option = new Option(stage, model);
                if (!call.isDoneWith(stage.name(), model)
                        && canBeCharged(model)
                        && (!capped || quote(option, Money.UNLIMITED).isPresent())) {
                    options.add(option);
                }
            }
        }
        return options;
    }

    /** The Call's own stage if it can stay there, else the first; and there a model by weight, other than the last. */
    Option choose(List<Option> open) {
        Stage stage = preferringCurrent(open).orElseThrow().stage();
        List<Option> pool =
                open.stream().filter(option -> option.stage().equals(stage)).toList();
        if (pool.size() == 1) {
            return pool.get(0);
        }
        Call.Made last = call.last();
        List<Option> others = pool.stream()
                .filter(option -> last == null || !option.model().equals(last.model()))
                .toList();
        int draw = scope.turn()
                .random()
                .nextInt(others.stream().mapToInt(Option::weight).sum());
        for (Option option : others) {
            draw -= option.weight();
            if (draw < 0) {
                return option;
            }
        }
        throw new AssertionError("The draw is below the sum of the weights.");
    }

    /** Empty if the model is no longer of use. */
    Optional<Option> at(String model) {
        return preferringCurrent(
                usable().stream().filter(option -> option.model().equals(model)).toList());
    }

    /** The call's worst case, within what is left of the request's cap and within {@code limit}. */
    Optional<Quote> quote(Option option, long limit) {
        Model model = requireNonNull(scope.config().models().get(option.model()));
        long money = Math.min(limit, scope.allowance().moneyLeft());
        Integer outputCap = outputCap(option);
        return money == Money.UNLIMITED && scope.accounts().isEmpty()
                ? Optional.of(new Quote(outputCap, 0, 0))
                : Optional.ofNullable(model.price())
                        .flatMap(price -> Allowance.quote(price, outputCap, inputBound(option, price), money));
    }

    DeskMessage.Ticket ticket(Option option, AttemptId id, boolean patient) {
        Terms terms = scope.execution().terms();
        Integer maxChars = option.stage().maxInputChars();
        int input = call.aim().purpose() == Purpose.REPAIR ? Tokens.TYPICAL_ANSWER : terms.promptTokens();
        Call.Made last = call.last();
        return new DeskMessage.Ticket(
                scope.turn().key(),
                id,
                terms.tenantId(),
                terms.priority(),
                maxChars == null ? input : Math.min(input, maxChars / Tokens.CHARS_PER_TOKEN),
                Math.min(Tokens.TYPICAL_ANSWER, requireNonNullElse(outputCap(option), Integer.MAX_VALUE)),
                terms.bytes(),
                scope.task().chains(),
                scope.allowance().deadline(),
                patient,
                call.triesAt(option.stage().name()).misses(),
                last != null && last.probe());
    }

    @Nullable
    Draft basis() {
        Integer number = call.aim().basis();
        return number == null ? null : scope.dossier().draft(number);
    }

    /** The cap of a run also covers requests that it did not submit, whose models may have no price. */
    private boolean canBeCharged(String model) {
        return requireNonNull(scope.config().models().get(model)).price() != null
                || scope.accounts().isEmpty();
    }

    private Optional<Option> preferringCurrent(List<Option> options) {
        return options.stream()
                .filter(option -> option.stage().name().equals(call.stage()))
                .findFirst()
                .or(() -> options.stream().findFirst());
    }

    /** The caller's cap is on its answer, and no doubling passes it. */
    private @Nullable Integer outputCap(Option option) {
        Integer configured = configuredCap(option);
        Integer asked = call.aim().purpose() == Purpose.CRITIQUE
                ? null
                : scope.execution().terms().maxOutputTokens();
        return asked == null || (configured != null && configured < asked) ? configured : asked;
    }

    private @Nullable Integer configuredCap(Option option) {
        Integer doubled = call.triesAt(option.stage().name()).lessons().outputCap();
        if (doubled != null) {
            return doubled;
        }
        Integer ofTask =
                call.aim().purpose() == Purpose.CRITIQUE ? null : scope.task().maxOutputTokens();
        return ofTask != null
                ? ofTask
                : requireNonNull(scope.config().models().get(option.model())).maxOutputTokens();
    }

    private long inputBound(Option option, Price price) {
        return bounds.computeIfAbsent(option, absent -> {
            try {
                Content content = Content.of(scope.dossier().request());
                return Tokens.bound(
                        Prompts.of(
                                scope.task(),
                                option.stage(),
                                content,
                                call.aim().purpose(),
                                basis(),
                                scope.execution().note()),
                        price);
            } catch (InvalidRequest e) {
                // The prompt has changed since intake. The executor will refuse it with no call.
                return 0L;
            }
        });
    }
}
