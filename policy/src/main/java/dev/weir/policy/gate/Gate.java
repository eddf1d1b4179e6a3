package dev.weir.policy.gate;

import dev.weir.policy.machine.Stored;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the fleet knows of one model.
 *
 * @param next the seat whose turn it is
 * @param announcedAt when it last said that work is waiting
 * @param lateMs the most that its recent rounds have been late, which is about how long a hop takes
 */
public record Gate(
        Circuit circuit,
        Pulse pulse,
        Pace pace,
        Demand demand,
        Meter meter,
        List<Seat> seats,
        int next,
        long announcedAt,
        long wakeAt,
        double lateMs)
        implements Stored {

    int waiting() {
        return seats.stream().mapToInt(seat -> seat.waiting().tickets()).sum();
    }

    /** How long desks take to answer a lease, by the slots that are out at the present rate. */
    double lagMs() {
        return 1_000.0 * seats.stream().mapToInt(Seat::slots).sum() / Math.max(Pace.FIRST_RATE, pace.rate());
    }

    int running() {
        return seats.stream().mapToInt(Seat::running).sum();
    }

    /** Without what the provider has asked for and stated, which its next replies will say again if it still holds. */
    Gate relieved(long now) {
        return new Gate(
                circuit,
                pulse,
                pace.unpaused(now),
                demand,
                meter.unstated(),
                seats.stream().map(Seat::untold).toList(),
                next,
                announcedAt,
                wakeAt,
                lateMs);
    }

    Gate with(Circuit other, Pulse otherPulse, Pace otherPace) {
        return new Gate(other, otherPulse, otherPace, demand, meter, seats, next, announcedAt, wakeAt, lateMs);
    }

    Gate seating(int partitions) {
        Stream<Seat> added = IntStream.range(0, partitions)
                .filter(partition -> seats.stream().noneMatch(seat -> seat.partition() == partition))
                .mapToObj(Seat::of);
        return seats.size() == partitions
                ? this
                : new Gate(
                        circuit,
                        pulse,
                        pace,
                        demand,
                        meter,
                        Stream.concat(seats.stream(), added).toList(),
                        next,
                        announcedAt,
                        wakeAt,
                        lateMs);
    }
}
