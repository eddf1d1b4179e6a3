package dev.weir.policy.gate;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Priority;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.DeskMessage.Ticket;
import dev.weir.policy.protocol.GateMessage.Waiting;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A desk's weighted fair queue. This is its summary; the tickets are rows, in the order of their tags.
 *
 * <p>Each tenant has a lane per priority. A ticket's tag is its lane's last plus a step, so lanes take turns in
 * proportion to their priority and none starves. A lane that was empty starts somewhat in the past, so that a few
 * requests pass another tenant's backlog.
 *
 * @param served the highest tag that has been served
 * @param head no ticket has a lower tag, so a scan from here crosses few deleted rows
 * @param refusable how many tickets could go elsewhere
 * @param recent the lane that moved last. Its row is written only when another moves, since a backlog is mostly one lane's
 */
public record Line(
        Waiting waiting,
        long served,
        long head,
        int refusable,
        @Nullable Lane recent) {
    private static final long NORMAL_STEP = 16;
    private static final long HEAD_START = 8 * NORMAL_STEP;
    private static final long ORIGIN = 1L << 20;
    private static final String QUEUE = "queue/";

    static final Line EMPTY = new Line(Waiting.NOBODY, ORIGIN, ORIGIN, 0, null);

    public record Queued(Ticket ticket, long tag, boolean favoured) implements Stored {
        String place() {
            return Rows.ordered(tag)
                    + ticket.run()
                    + '/'
                    + ticket.id().serial()
                    + ticket.id().rowSuffix();
        }
    }

    public record Lane(String row, long lastTag, int tickets) implements Stored {}

    static void open(Rows rows) {
        rows.fence(QUEUE);
    }

    boolean isEmpty() {
        return waiting.tickets() == 0;
    }

    /** Where a new ticket belongs. */
    Queued place(Ticket ticket, Rows rows) {
        long fair = Math.max(lane(ticket, rows).lastTag(), served - HEAD_START) + step(ticket.priority());
        long tag = ticket.misses() > 0
                ? served - HEAD_START
                : ticket.probed() ? Math.max(fair, served + HEAD_START) : fair;
        return new Queued(ticket, tag, tag < served);
    }

    Line add(Queued queued, Rows rows) {
        rows.put(QUEUE + queued.place(), queued);
        return counting(queued, 1, served, isEmpty() ? queued.tag() : Math.min(head, queued.tag()), rows);
    }

    /** How many tickets of the same tenant and priority wait already. */
    int ahead(Ticket ticket, Rows rows) {
        return lane(ticket, rows).tickets();
    }

    List<Queued> first(int count, Rows rows) {
        return from(Rows.ordered(head), count, rows);
    }

    List<Queued> from(String place, int count, Rows rows) {
        int limit = Math.min(count, waiting.tickets());
        return limit == 0
                ? List.of()
                : rows.scan(QUEUE, place, limit, Queued.class).stream()
                        .map(Rows.Row::value)
                        .toList();
    }

    Optional<Queued> find(String place, Rows rows) {
        return Optional.ofNullable(rows.find(QUEUE + place, Queued.class));
    }

    /** Removes the first ticket. */
    Line serve(Queued queued, Rows rows) {
        rows.delete(QUEUE + queued.place());
        return counting(queued, -1, Math.max(served, queued.tag()), queued.tag(), rows);
    }

    Line remove(Queued queued, Rows rows) {
        rows.delete(QUEUE + queued.place());
        return counting(queued, -1, served, head, rows);
    }

    private Line counting(Queued queued, int change, long nowServed, long nowHead, Rows rows) {
        Ticket ticket = queued.ticket();
        Lane before = lane(ticket, rows);
        if (recent != null && !recent.row().equals(before.row())) {
            rows.put(recent.row(), recent);
        }
        var lane = new Lane(before.row(), Math.max(before.lastTag(), queued.tag()), before.tickets() + change);
        if (lane.tickets() == 0) {
            rows.delete(lane.row());
        }
        var counted = new Waiting(
                waiting.tickets() + change,
                waiting.favoured() + (queued.favoured() ? change : 0),
                waiting.tokens() + (long) change * ticket.tokens());
        return new Line(
                counted,
                // Else tickets that come one by one would all get one tag, and be scanned behind all that were deleted.
                counted.tickets() == 0 ? nowServed + HEAD_START : nowServed,
                nowHead,
                refusable + (ticket.patient() ? 0 : change),
                lane.tickets() == 0 ? null : lane);
    }

    private static long step(Priority priority) {
        return switch (priority) {
            case HIGH -> 1;
            case NORMAL -> NORMAL_STEP;
            case LOW -> NORMAL_STEP * NORMAL_STEP;
        };
    }

    private Lane lane(Ticket ticket, Rows rows) {
        String row = "lane/" + ticket.priority() + "/" + requireNonNullElse(ticket.tenant(), "");
        if (recent != null && recent.row().equals(row)) {
            return recent;
        }
        return requireNonNullElse(isEmpty() ? null : rows.find(row, Lane.class), new Lane(row, 0, 0));
    }
}
