package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.Use;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.machine.Turn.Hop;
import dev.weir.policy.money.Money;
import dev.weir.policy.protocol.BudgetMessage;
import dev.weir.policy.protocol.BudgetMessage.Hold;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.run.Call.Phase;
import dev.weir.policy.run.Call.Position;
import dev.weir.policy.run.Chain.Option;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a Call to a stage, gets it a permit and then money, and sends its job. {@link Recovery} takes failures. */
final class CallMachine {
    /** A Call after a step. With a {@code stop} it has given up, and holds nothing. */
    record Progress(Call call, @Nullable Stop stop) {
        static Progress going(Call call) {
            return new Progress(call, null);
        }
    }

    private static final long LONGEST_WAIT_TO_RECALL_MS = 10_000;

    private final Scope scope;
    private final Turn turn;

    CallMachine(Scope scope) {
        this.scope = scope;
        this.turn = scope.turn();
    }

    /** Asks the best stage that is left for a permit. */
    Progress seek(Call call) {
        Optional<FailureReason> forbidden = scope.allowance().forbidsCall(scope.now());
        if (forbidden.isPresent()) {
            return new Progress(call, Stop.exhausted(forbidden.get()));
        }
        var chain = new Chain(scope, call);
        List<Option> usable = chain.usable();
        if (usable.isEmpty()) {
            return new Progress(call, Stop.exhausted(chain.isSpent() ? reason(call) : FailureReason.BUDGET_EXCEEDED));
        }
        List<Option> open = usable.stream()
                .filter(option -> !call.position().shut().contains(option.model()))
                .toList();
        if (open.isEmpty()) {
            return everyStageIsShut(call, chain, usable);
        }
        Option option = chain.choose(open);
        String stage = option.stage().name();
        if (call.stage() == null ? !chain.startsWith(stage) : !stage.equals(call.stage())) {
            scope.diary()
                    .note(
                            Event.Type.FELL_BACK,
                            option.model(),
                            call.setback() == null ? null : reason(call).label());
        }
        return ask(
                call.atStage(stage),
                chain,
                Phase.ASKING,
                List.of(option),
                call.aim().purpose() == Purpose.RECALL
                        ? scope.now()
                                + Math.min(
                                        LONGEST_WAIT_TO_RECALL_MS,
                                        scope.allowance().recallMs(scope.now()))
                        : scope.allowance().deadline());
    }

    private Progress everyStageIsShut(Call call, Chain chain, List<Option> options) {
        if (!waitsOutAnOutage(call)) {
            return new Progress(call, new Stop(Stop.Exit.DEGRADE, reason(call)));
        }
        Call waiting = call.waiting(scope.now());
        var allowance =
                new Allowance(scope.task(), scope.execution(), scope.history().withClockStarted(scope.now()));
        long until = Math.min(allowance.deadline(), allowance.waitsUntil(requireNonNull(waiting.waitingSince())));
        scope.diary().waits(Event.Type.WAITING, options.getFirst().model(), reason(call), Machine.NEVER);
        return ask(waiting, chain, Phase.PARKED, options, until);
    }

    private boolean waitsOutAnOutage(Call call) {
        return switch (call.aim().purpose()) {
            case DRAFT, CORRECT, REWRITE -> scope.task().degrade() == null;
            case CRITIQUE, MEMORISE -> true;
            case REPAIR, RECALL -> false;
            case TOOL -> {
                Use use = new Orders(scope, call).use();
                yield use.approvedBy() != null || use.state() == Use.State.UNKNOWN;
            }
        };
    }

    private Progress ask(Call call, Chain chain, Phase phase, List<Option> options, long until) {
        Call asking = call.withNextSerial();
        Set<String> asked = new HashSet<>();
        for (Option option : options) {
            if (asked.add(option.model())) {
                turn.tell(option.model(), chain.quoter().ticket(option, scope.id(asking), phase == Phase.PARKED));
            }
        }
        return Progress.going(
                asking.at(Position.of(phase, until, call.position().shut())));
    }

    Progress refused(Call call, RunMessage.Refused refusal) {
        Call away = call.turnedAway(refusal.model(), FailureReason.of(refusal.cause()));
        return seek(refusal.cause() == Outcome.CONTEXT_OVERFLOW ? away.without(refusal.model()) : away);
    }

    /** For a Call with a permit: asks the next budget that it must for money, and after the last sends the job. */
    Progress proceed(Call holding) {
        Holdings.withdrawTickets(turn, holding);
        Call.Flight held = holding.flight();
        Call call = holding.at(Position.of(Phase.FUNDING, held));
        var chain = new Chain(scope, call);
        long money = held.holds().stream().mapToLong(Hold::amount).min().orElse(Money.UNLIMITED);
        Optional<Option> option = chain.at(held.permit().model());
        Optional<Quote> quote = option.flatMap(found -> chain.quoter().quote(found, money));
        if (quote.isEmpty() || scope.allowance().forbidsCall(scope.now()).isPresent()) {
            // Time or the configuration has moved on while it waited.
            return seek(Holdings.release(turn, call));
        }
        Call placed = call.atStage(option.orElseThrow().stage().name());
        boolean free = call.aim().purpose() == Purpose.TOOL && quote.get().reserved() == 0;
        Optional<String> unasked = scope.accounts().stream()
                .filter(account -> !free)
                .filter(account ->
                        held.holds().stream().noneMatch(hold -> hold.account().equals(account)))
                .findFirst();
        if (unasked.isPresent()) {
            var reserve = new BudgetMessage.Reserve(
                    turn.key(), scope.id(call), quote.get().least(), quote.get().reserved());
            turn.send(Hop.GATE, unasked.get(), reserve);
            return Progress.going(placed);
        }
        return dispatch(placed, new Call.Flight(held.permit(), held.holds(), quote.get(), kind(placed, chain)));
    }

    /** A Call that is short of money gives its permit back, so that it keeps nobody else from the model. */
    Progress unfunded(Call holding) {
        Position held = holding.position();
        String model = holding.flight().permit().model();
        Call call = Holdings.release(turn, holding.at(Position.of(Phase.FUNDING, holding.flight())))
                .turnedAway(model, FailureReason.BUDGET_EXCEEDED);
        return held.phase() == Phase.SHORT
                ? Progress.going(call.at(
                        new Position(Phase.SHORT, scope.allowance().deadline(), held.tickets(), List.of(), null)))
                : seek(call.without(model).at(Position.IDLE));
    }

    /** The executor got the job too late to start it. That costs nothing, and the Call keeps its place. */
    Progress givenBack(Call flying) {
        Call call = Holdings.release(turn, flying);
        return seek(call.with(call.triesHere().withMiss()));
    }

    Progress startOver(Call waiting) {
        return seek(Holdings.release(turn, waiting));
    }

    private Progress dispatch(Call call, Call.Flight flight) {
        turn.send(Hop.ATTEMPTS, turn.partition(), turn.key(), new Orders(scope, call).job(flight));
        scope.diary()
                .note(
                        Event.Type.DISPATCHED,
                        flight.permit().model(),
                        flight.kind().label());

        return Progress.going(call.at(Position.of(Phase.CALLING, flight)));
    }

    private static Attempt.Kind kind(Call call, Chain chain) {
        Purpose purpose = call.aim().purpose();
        String stage = requireNonNull(call.stage());
        Call.Made last = call.last();
        if (!purpose.byAuthor()) {
            return purpose.kind();
        }
        if (last == null) {
            return purpose == Purpose.DRAFT && !chain.startsWith(stage) ? Attempt.Kind.FALLBACK : purpose.kind();
        }
        return stage.equals(last.stage()) || chain.startsWith(stage) ? Attempt.Kind.RETRY : Attempt.Kind.FALLBACK;
    }

    /** Sends the Call through {@code retry} or {@code fallback}, to go on at the given time. */
    Progress hop(Call call, Hop hop, long at) {
        turn.send(hop, turn.partition(), turn.key(), new RunMessage.Resume(scope.id(call), at));
        return Progress.going(call);
    }

    Progress resumed(Call call, long at) {
        return at <= scope.now()
                ? seek(call)
                : Progress.going(call.at(
                        Position.of(Phase.BACKING_OFF, at, call.position().shut())));
    }

    Progress woken(Call call) {
        if (call.phase() == Phase.BACKING_OFF) {
            return seek(call);
        }
        FailureReason reason = scope.allowance().forbidsCall(scope.now()).orElseGet(() -> reason(call));
        return new Progress(Holdings.release(turn, call), Stop.exhausted(reason));
    }

    private static FailureReason reason(Call call) {
        return call.setback() == null
                ? FailureReason.MODEL_UNAVAILABLE
                : call.setback().reason();
    }
}
