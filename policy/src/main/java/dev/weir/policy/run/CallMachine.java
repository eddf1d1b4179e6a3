package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.machine.Turn.Hop;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.run.Call.Phase;
import dev.weir.policy.run.Call.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes a Call to a stage, through admission, and out as a job. {@link Recovery} decides what follows a failure. */
final class CallMachine {
    /** A Call after a step. With a {@code stop} it has given up, and holds nothing. */
    record Progress(Call call, @Nullable Stop stop) {
        static Progress going(Call call) {
            return new Progress(call, null);
        }
    }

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
        List<String> usable = chain.usable();
        if (usable.isEmpty()) {
            return new Progress(
                    call, Stop.exhausted(chain.left().isEmpty() ? reason(call) : FailureReason.BUDGET_EXCEEDED));
        }
        List<String> open = new ArrayList<>(usable);
        open.removeAll(call.position().shut());
        if (open.isEmpty()) {
            return everyStageIsShut(call, usable);
        }
        String stage = open.contains(call.stage()) ? requireNonNull(call.stage()) : open.get(0);
        if (call.stage() == null ? !chain.startsWith(stage) : !stage.equals(call.stage())) {
            scope.diary()
                    .note(
                            Event.Type.FELL_BACK,
                            stage,
                            call.setback() == null ? null : reason(call).label());
        }
        return ask(
                call.atStage(stage),
                Phase.ASKING,
                List.of(stage),
                scope.allowance().deadline());
    }

    private Progress everyStageIsShut(Call call, List<String> stages) {
        Purpose purpose = call.aim().purpose();
        if (purpose == Purpose.REPAIR || (purpose.byAuthor() && scope.task().degrade() != null)) {
            return new Progress(call, new Stop(Stop.Exit.DEGRADE, reason(call)));
        }
        Call waiting = call.waiting(scope.now());
        var allowance =
                new Allowance(scope.task(), scope.execution(), scope.history().withClockStarted(scope.now()));
        long until = Math.min(allowance.deadline(), allowance.waitsUntil(requireNonNull(waiting.waitingSince())));
        scope.diary().waits(Event.Type.WAITING, stages.get(0), reason(call), Machine.NEVER);
        return ask(waiting, Phase.PARKED, stages, until);
    }

    private Progress ask(Call call, Phase phase, List<String> models, long until) {
        Call asking = call.withNextSerial()
                .at(new Position(phase, until, models, call.position().shut(), null));
        for (String model : models) {
            turn.tell(model, new DeskMessage.Ticket(turn.key(), scope.id(asking), phase == Phase.PARKED));
        }
        return Progress.going(asking);
    }

    Progress granted(Call asking, Permit permit) {
        asking.position().tickets().stream()
                .filter(model -> !model.equals(permit.model()))
                .forEach(model -> turn.tell(model, new DeskMessage.Withdraw(turn.key())));
        Call call = asking.atStage(permit.model()).at(Call.idle());
        var chain = new Chain(scope, call);
        Allowance allowance = scope.allowance();
        Optional<Quote> quote = chain.quote(permit.model());
        if (quote.isEmpty()
                || !chain.left().contains(permit.model())
                || allowance.forbidsCall(scope.now()).isPresent()) {
            // Time or the configuration has moved on while it waited.
            turn.tell(permit.model(), DeskMessage.Release.unused(permit));
            return seek(call);
        }
        var flight = new Call.Flight(kind(call, chain), permit, quote.get(), scope.now());
        turn.send(
                Hop.ATTEMPTS,
                turn.partition(),
                turn.key(),
                new Job.ModelCall(
                        scope.id(call),
                        scope.task().name(),
                        permit.model(),
                        call.aim().purpose(),
                        scope.dossier().request(),
                        chain.basis(),
                        flight.quote().outputCap(),
                        call.triesHere().schemaInPrompt(),
                        new Job.Timing(
                                permit.notBefore(), permit.startBy(), allowance.deadline(), allowance.allowedMs())));
        scope.diary().note(Event.Type.DISPATCHED, permit.model(), flight.kind().label());
        // No timer runs: the executor keeps the deadline, and the watchdog notices if it dies.
        return Progress.going(call.at(new Position(Phase.CALLING, Machine.NEVER, List.of(), List.of(), flight)));
    }

    private static Attempt.Kind kind(Call call, Chain chain) {
        Purpose purpose = call.aim().purpose();
        String stage = requireNonNull(call.stage());
        String previous = call.setback() == null ? null : call.setback().calledStage();
        if (!purpose.byAuthor()) {
            return purpose.kind();
        }
        if (previous == null) {
            return purpose == Purpose.DRAFT && !chain.startsWith(stage) ? Attempt.Kind.FALLBACK : purpose.kind();
        }
        return stage.equals(previous) || chain.startsWith(stage) ? Attempt.Kind.RETRY : Attempt.Kind.FALLBACK;
    }

    Progress refused(Call call, RunMessage.Refused refusal) {
        return seek(call.turnedAway(FailureReason.of(refusal.cause())));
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
        abandon(turn, call);
        FailureReason reason = scope.allowance().forbidsCall(scope.now()).orElseGet(() -> reason(call));
        return new Progress(call.at(Call.idle()), Stop.exhausted(reason));
    }

    /** Gives up whatever a Call holds while no job of it is out. */
    static void abandon(Turn turn, Call call) {
        call.position().tickets().forEach(model -> turn.tell(model, new DeskMessage.Withdraw(turn.key())));
    }

    private static FailureReason reason(Call call) {
        return call.setback() == null
                ? FailureReason.MODEL_UNAVAILABLE
                : call.setback().reason();
    }
}
