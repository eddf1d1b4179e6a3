package dev.weir.policy.gate;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Priority;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.DeskMessage.Ticket;
import dev.weir.policy.protocol.GateMessage.Waiting;
import java.util.List;
import java.util.Optional;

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
 */
public record Line(Waiting waiting, long served, long head, int refusable) {
    private static final long NORMAL_STEP = 16;
    private static final long HEAD_START = 8 * NORMAL_STEP;
    private static final long ORIGIN = 1L << 20;
    private static final String QUEUE = "queue/";

    static final Line EMPTY = new Line(Waiting.NOBODY, ORIGIN, ORIGIN, 0);

    public record Queued(Ticket ticket, long tag, boolean favoured) implements Stored {
        String place() {
            return Rows.ordered(tag) + ticket.run();
        }
    }

    /** Where a request's ticket stands. */
    public record Place(String name) implements Stored {}

    public record Lane(long lastTag, int tickets) implements Stored {}

    boolean isEmpty() {
        return waiting.tickets() == 0;
    }

    Line add(Ticket ticket, Rows rows) {
        Lane lane = lane(ticket, rows);
        long fair = Math.max(lane.lastTag(), served - HEAD_START) + step(ticket.priority());
        long tag = ticket.misses() > 0
                ? served - HEAD_START
                : ticket.probed() ? Math.max(fair, served + HEAD_START) : fair;
        var queued = new Queued(ticket, tag, tag < served);
        rows.put(QUEUE + queued.place(), queued);
        rows.put(placeRow(ticket.run()), new Place(queued.place()));
        rows.put(laneRow(ticket), new Lane(Math.max(lane.lastTag(), tag), lane.tickets() + 1));
        return counting(queued, 1, served, isEmpty() ? tag : Math.min(head, tag));
    }

    /** How many tickets of the same tenant and priority wait already. */
    int ahead(Ticket ticket, Rows rows) {
        return isEmpty() ? 0 : lane(ticket, rows).tickets();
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

    Optional<Queued> find(String run, Rows rows) {
        return Optional.ofNullable(rows.find(placeRow(run), Place.class))
                .map(place -> rows.get(QUEUE + place.name(), Queued.class));
    }

    /** Removes the first ticket. */
    Line serve(Queued queued, Rows rows) {
        erase(queued, rows);
        return counting(queued, -1, Math.max(served, queued.tag()), queued.tag());
    }

    Line remove(Queued queued, Rows rows) {
        erase(queued, rows);
        return counting(queued, -1, served, head);
    }

    private static void erase(Queued queued, Rows rows) {
        Ticket ticket = queued.ticket();
        rows.delete(QUEUE + queued.place());
        rows.delete(placeRow(ticket.run()));
        Lane lane = lane(ticket, rows);
        if (lane.tickets() == 1) {
            rows.delete(laneRow(ticket));
        } else {
            rows.put(laneRow(ticket), new Lane(lane.lastTag(), lane.tickets() - 1));
        }
    }

    private Line counting(Queued queued, int change, long nowServed, long nowHead) {
        var counted = new Waiting(
                waiting.tickets() + change,
                waiting.favoured() + (queued.favoured() ? change : 0),
                waiting.tokens() + (long) change * queued.ticket().tokens());
        return new Line(
                counted, nowServed, nowHead, refusable + (queued.ticket().patient() ? 0 : change));
    }

    private static long step(Priority priority) {
        return switch (priority) {
            case HIGH -> 1;
            case NORMAL -> NORMAL_STEP;
            case LOW -> NORMAL_STEP * NORMAL_STEP;
        };
    }

    private static Lane lane(Ticket ticket, Rows rows) {
        return requireNonNullElse(rows.find(laneRow(ticket), Lane.class), new Lane(0, 0));
    }

    private static String laneRow(Ticket ticket) {
        return "lane/" + ticket.priority() + "/" + requireNonNullElse(ticket.tenant(), "");
    }

    private static String placeRow(String run) {
        return "place/" + run;
    }
}
