package dev.weir.policy.run;

import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.BudgetMessage;
import dev.weir.policy.protocol.DeskMessage;

/** Gives back what a Call holds. Every ticket, permit and hold ends here, once. */
final class Holdings {
    private Holdings() {}

    /** For a Call whose job, if it had one, never started. */
    static Call release(Turn turn, Call call) {
        withdrawTickets(turn, call);
        Call.Flight flight = call.position().flight();
        if (flight != null) {
            settle(turn, flight, DeskMessage.Release.unused(flight.permit()), 0);
        }
        return call.at(Call.Position.IDLE);
    }

    static void withdrawTickets(Turn turn, Call call) {
        for (Call.Spot spot : call.position().tickets()) {
            if (call.phase() == Call.Phase.SHORT) {
                turn.send(Turn.Hop.GATE, spot.keeper(), new BudgetMessage.StopWaiting(spot.place()));
            } else {
                turn.tell(spot.keeper(), new DeskMessage.Withdraw(spot.place()));
            }
        }
    }

    static void settle(Turn turn, Call.Flight flight, DeskMessage.Release release, long cost) {
        turn.tell(flight.permit().model(), release);
        flight.holds().forEach(hold -> turn.send(Turn.Hop.GATE, hold.account(), new BudgetMessage.Settle(hold, cost)));
    }
}
