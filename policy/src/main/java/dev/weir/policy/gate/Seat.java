package dev.weir.policy.gate;

import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.GateMessage.Waiting;
import dev.weir.policy.protocol.News;

/**
 * The gate's account of one desk.
 *
 * @param slots leased, and not yet reported as taken or returned
 * @param recalled whether its spare permits have been called back
 * @param told the circuit's epoch as the desk last heard it; likewise its pause and its share
 */
public record Seat(
        int partition,
        Waiting waiting,
        int slots,
        int spare,
        int running,
        boolean recalled,
        int told,
        long toldPause,
        int toldShare) {
    static Seat of(int partition) {
        return new Seat(partition, Waiting.NOBODY, 0, 0, 0, false, -1, 0, 0);
    }

    Seat with(GateMessage.Report report) {
        News.Permits moved = report.news().permits();
        return new Seat(
                partition,
                report.waiting(),
                slots - moved.slotsTaken() - moved.slotsReturned(),
                spare - moved.spareTaken() - moved.spareReturned(),
                running + moved.taken() - moved.released(),
                // A desk that keeps permits has new spares, which no recall has reached.
                recalled && moved.spareReturned() >= 0,
                told,
                toldPause,
                toldShare);
    }

    Seat with(DeskMessage.Lease lease) {
        return new Seat(
                partition,
                waiting,
                slots + lease.slots().size(),
                spare + lease.spare(),
                running,
                lease.recall() || (recalled && lease.spare() == 0),
                lease.outlook().epoch(),
                lease.outlook().pausedUntil(),
                lease.outlook().share());
    }

    /** Makes the gate send the desk its outlook again. */
    Seat untold() {
        return new Seat(partition, waiting, slots, spare, running, recalled, -1, toldPause, toldShare);
    }

    /** Tickets for which no slot is on its way. */
    int unserved() {
        return Math.max(0, waiting.tickets() - slots);
    }

    int permitsOut() {
        return slots + spare + running;
    }

    long tokensPerTicket() {
        return waiting.tokens() / Math.max(1, waiting.tickets());
    }
}
