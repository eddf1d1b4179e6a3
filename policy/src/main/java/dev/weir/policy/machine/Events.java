package dev.weir.policy.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.Event;
import dev.weir.model.Headers;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes to the {@code events} topic. */
public final class Events {
    private Events() {}

    /** {@code key} keeps the events of one subject in order. */
    public static void publish(Turn turn, String key, Event event) {
        var type = new Header(Headers.EVENT, event.type().label().getBytes(UTF_8));
        turn.publish(Turn.Outlet.EVENTS, key.getBytes(UTF_8), List.of(type), event);
    }

    /** Answers a command to a machine other than a request's. */
    public static void applied(Turn turn, String commandId) {
        publish(turn, turn.key(), about(turn, Event.Type.COMMAND_APPLIED, null, null, Machine.NEVER, commandId));
    }

    /** An event that is about no one execution. */
    public static Event about(
            Turn turn,
            Event.Type type,
            @Nullable String model,
            @Nullable String detail,
            long until,
            @Nullable String commandId) {
        Instant end = until == Machine.NEVER ? null : Instant.ofEpochMilli(until);
        return new Event(
                type,
                Instant.ofEpochMilli(turn.now()),
                null,
                null,
                null,
                null,
                model,
                detail,
                end,
                commandId,
                null,
                null,
                null,
                null);
    }
}
