package dev.weir.policy.notify;

import dev.weir.model.Event;
import dev.weir.policy.machine.Backoff;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.CourierMessage;
import dev.weir.policy.protocol.Job;
import java.time.Duration;
import java.util.List;

/** One turn of a courier. */
final class Errand {
    private static final String DUE = "due/";
    private static final String OUT = "out/";
    private static final int MOST_OUT = 256;
    private static final int MOST_BYTES_OUT = 1 << 20;

    /** After so many failed rounds the receiver counts as down. */
    private static final int DOWN = 3;

    /** A post with no answer by then went with its executor.  */
    private static final long LOST_AFTER_MS = 30_000;

    private static final long LONGEST_PAUSE_MS = 30_000;
    private static final long LONGEST_RETRY_MS = Duration.ofHours(1).toMillis();
    private static final long GIVE_UP_AFTER_MS = Duration.ofDays(3).toMillis();
    private static final int LEAST_TRIES = 20;

    private final Turn turn;
    private final Rows rows;
    private int out;
    private long bytesOut;
    private long sweepAt;
    private int waiting;
    private long head;
    private int failures;
    private long failedAt;
    private long pausedUntil;

    Errand(Courier courier, Turn turn) {
        this.turn = turn;
        this.rows = turn.rows();
        this.out = courier.out();
        this.bytesOut = courier.bytesOut();
        this.sweepAt = courier.sweepAt();
        this.waiting = courier.waiting();
        this.head = courier.head();
        this.failures = courier.failures();
        this.failedAt = courier.failedAt();
        this.pausedUntil = courier.pausedUntil();
    }

    static void open(Rows rows) {
        rows.fence(DUE);
        rows.fence(OUT);
    }

    static long dueAt(Courier courier) {
        long next = hasRoom(courier.out(), courier.bytesOut(), courier.failures())
                ? Math.max(courier.head(), courier.pausedUntil())
                : Machine.NEVER;
        return Math.min(next, courier.sweepAt());
    }

    Courier take(CourierMessage message) {
        return switch (message) {
            case CourierMessage.Send send -> send(send);
            case CourierMessage.Posted answer -> posted(answer);
        };
    }

    private Courier send(CourierMessage.Send send) {
        rows.put(send.id(), send);
        var parcel = new Courier.Parcel(send.id(), send.json().length, 0, turn.now(), turn.now());
        if (head > turn.now() && mayPost()) {
            post(parcel);
        } else {
            queue(parcel);
        }
        return done();
    }

    private Courier posted(CourierMessage.Posted answer) {
        Courier.Out sent = rows.find(OUT + answer.id().executionId(), Courier.Out.class);
        if (sent != null && id(sent.parcel()).equals(answer.id())) {
            takeBack(sent);

            if (answer.error() == null) {
                rows.delete(sent.parcel().id());
                failures = 0;
            } else if (answer.blamesBody()) {
                failures = 0;
                putBack(sent.parcel(), answer.error());
            } else {
                failed(sent, answer.error(), answer.waitMs());
            }
        }
        return done();
    }

    Courier woken(boolean configured) {
        if (sweepAt <= turn.now()) {
            sweep();
        }

        for (Rows.Row<Courier.Parcel> row : waiting == 0
                ? List.<Rows.Row<Courier.Parcel>>of()
                : rows.scan(DUE, Rows.ordered(head), MOST_OUT - out + 1, Courier.Parcel.class)) {
            head = row.value().dueAt();
            if (head > turn.now() || !mayPost()) {
                break;
            }
            rows.delete(row.name());
            waiting--;
            if (configured) {
                post(row.value());
            } else {
                giveUp(row.value(), "it is no longer configured");
            }
        }
        return done();
    }

    private void sweep() {
        for (Rows.Row<Courier.Out> row : rows.scan(OUT, "", out, Courier.Out.class)) {
            if (turn.now() - row.value().sentAt() >= LOST_AFTER_MS) {
                takeBack(row.value());
                failed(row.value(), "the process that made the post died or was cut off", 0);
            }
        }
        sweepAt = out == 0 ? Machine.NEVER : turn.now() + LOST_AFTER_MS;
    }

    private boolean mayPost() {
        return hasRoom(out, bytesOut, failures) && turn.now() >= pausedUntil;
    }

    private static boolean hasRoom(int out, long bytesOut, int failures) {
        return out < (failures >= DOWN ? 1 : MOST_OUT) && bytesOut < MOST_BYTES_OUT;
    }

    private void takeBack(Courier.Out sent) {
        rows.delete(OUT + sent.parcel().id());
        out--;
        bytesOut -= sent.parcel().bytes();
    }

    private void post(Courier.Parcel parcel) {
        byte[] json = rows.get(parcel.id(), CourierMessage.Send.class).json();
        turn.send(Turn.Hop.ATTEMPTS, turn.partition(), turn.key(), new Job.Post(id(parcel), turn.key(), json));
        rows.put(OUT + parcel.id(), new Courier.Out(parcel, turn.now()));
        out++;
        bytesOut += parcel.bytes();
        sweepAt = Math.min(sweepAt, turn.now() + LOST_AFTER_MS);
    }

    private void queue(Courier.Parcel parcel) {
        rows.put(DUE + Rows.ordered(parcel.dueAt()) + parcel.id(), parcel);
        head = Math.min(head, parcel.dueAt());
        waiting++;
    }

    private void failed(Courier.Out sent, String error, long waitMs) {
        long now = turn.now();
        if (sent.sentAt() >= failedAt) {
            failedAt = now;
            if (++failures >= DOWN) {
                pausedUntil = now + Backoff.pause(failures - DOWN, LONGEST_PAUSE_MS, turn.random());
                Events.publish(
                        turn,
                        turn.key(),
                        Events.about(turn, Event.Type.WAITING, null, turn.key() + ": " + error, pausedUntil, null));
            }
        }
        pausedUntil = Math.max(pausedUntil, now + Math.min(waitMs, LONGEST_RETRY_MS));
        putBack(sent.parcel(), error);
    }

    /** It goes to the back, so that a parcel which the receiver cannot take blocks no other. */
    private void putBack(Courier.Parcel parcel, String error) {
        long now = turn.now();
        if (parcel.tries() >= LEAST_TRIES && now - parcel.since() > GIVE_UP_AFTER_MS) {
            giveUp(parcel, error);
        } else {
            queue(new Courier.Parcel(
                    parcel.id(),
                    parcel.bytes(),
                    parcel.tries() + 1,
                    parcel.since(),
                    now + Backoff.pause(parcel.tries(), LONGEST_RETRY_MS, turn.random())));
        }
    }

    private void giveUp(Courier.Parcel parcel, String why) {
        rows.delete(parcel.id());
        Events.publish(
                turn,
                turn.key(),
                Events.about(turn, Event.Type.UNDELIVERED, null, turn.key() + ": " + why, Machine.NEVER, parcel.id()));
    }

    private static AttemptId id(Courier.Parcel parcel) {
        return new AttemptId(parcel.id(), parcel.tries());
    }

    private Courier done() {
        return new Courier(
                out, bytesOut, sweepAt, waiting, waiting == 0 ? Machine.NEVER : head, failures, failedAt, pausedUntil);
    }
}
