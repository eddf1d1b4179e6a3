package dev.weir.policy.arrival;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Event;
import dev.weir.model.avro.WriterSchema;
import dev.weir.policy.machine.Backoff;
import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Arrival;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.SchemaMessage;
import dev.weir.policy.request.Reception;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads framed records in their order. Those that come before their schema wait in the store, so an outage only delays. */
public final class SchemaMachine implements Machine<SchemaQueue, SchemaMessage> {
    /** A look-up changes nothing, so one whose executor died is simply made again. */
    private static final long UNANSWERED_MS = 20_000;

    private static final long LONGEST_PAUSE_MS = 15_000;

    /** A registry that is made anew gives its ids to other schemas. */
    private static final long KNOWN_FOR_MS = Duration.ofMinutes(10).toMillis();

    private static final long UNKNOWN_FOR_MS = 1_000;
    private static final int BYTES_PER_TURN = 256 << 10;
    private static final int RECORDS_PER_TURN = 100;

    private final Reception reception;

    public SchemaMachine(Reception reception) {
        this.reception = reception;
    }

    @Override
    public char tag() {
        return 's';
    }

    @Override
    public Class<SchemaQueue> stateType() {
        return SchemaQueue.class;
    }

    @Override
    public Class<SchemaMessage> messageType() {
        return SchemaMessage.class;
    }

    @Override
    public @Nullable SchemaQueue receive(@Nullable SchemaQueue state, SchemaMessage message, Turn turn) {
        return switch (message) {
            case SchemaMessage.Read read ->
                read(
                        state != null ? state : ask(new SchemaQueue(false, null, 0, 0, 0, NEVER), turn),
                        read.arrival(),
                        turn);
            case SchemaMessage.LookedUp answer ->
                state == null || state.answered() ? state : learn(state, answer, turn);
        };
    }

    @Override
    public long dueAt(SchemaQueue queue) {
        return queue.answered() && !queue.isEmpty() ? 0 : queue.dueAt();
    }

    @Override
    public @Nullable SchemaQueue wake(SchemaQueue queue, Turn turn) {
        if (queue.isEmpty()) {
            return null;
        }
        if (!queue.answered()) {
            return ask(queue, turn);
        }
        long head = queue.head();
        long end = Math.min(queue.tail(), head + RECORDS_PER_TURN);
        for (int bytes = 0; head < end && bytes < BYTES_PER_TURN; head++) {
            Arrival arrival = turn.rows().get(Rows.ordered(head), Arrival.class);
            turn.rows().delete(Rows.ordered(head));
            bytes += requireNonNull(arrival.value()).length;
            pass(arrival, queue.schema(), turn);
        }
        return queue.between(head, queue.tail());
    }

    private SchemaQueue read(SchemaQueue queue, Arrival arrival, Turn turn) {
        if (queue.answered() && queue.isEmpty()) {
            pass(arrival, queue.schema(), turn);
            return queue;
        }
        turn.rows().put(Rows.ordered(queue.tail()), arrival);
        return queue.between(queue.head(), queue.tail() + 1);
    }

    private static SchemaQueue ask(SchemaQueue queue, Turn turn) {
        turn.send(Turn.Hop.ATTEMPTS, turn.partition(), turn.key(), new Job.SchemaLookUp(Integer.parseInt(turn.key())));
        return queue.asking(queue.failures(), turn.now() + UNANSWERED_MS);
    }

    private static SchemaQueue learn(SchemaQueue queue, SchemaMessage.LookedUp answer, Turn turn) {
        if (answer.error() == null) {
            long forgetAt = turn.now() + (answer.schema() == null ? UNKNOWN_FOR_MS : KNOWN_FOR_MS);
            return new SchemaQueue(true, answer.schema(), queue.head(), queue.tail(), 0, forgetAt);
        }
        long againAt = turn.now() + Backoff.pause(queue.failures(), LONGEST_PAUSE_MS, turn.random());
        Events.publish(
                turn,
                "schema/" + turn.key(),
                Events.about(turn, Event.Type.WAITING, null, answer.error(), againAt, null));
        return queue.asking(queue.failures() + 1, againAt);
    }

    private void pass(Arrival arrival, @Nullable WriterSchema schema, Turn turn) {
        Optional<Reception.Routed> next = schema == null
                ? Optional.of(reception.refuse(
                        arrival, "The schema registry has no schema with the id " + turn.key() + ".", turn.now()))
                : reception.receive(arrival.knowing(turn.key(), schema), turn.now());
        next.ifPresent(routed -> Reception.forward(routed, turn));
    }
}
