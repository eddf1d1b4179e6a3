package dev.weir.policy.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.weir.model.Event;
import dev.weir.model.Headers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes to the {@code events} topic. */
public final class Events {
    private Events() {}

    /** {@code key} keeps the events of one subject in order. */
    public static void publish(Turn turn, String key, Event event) {
        publish(turn, key, event, List.of());
    }

    /** {@code trace} are the trace headers of the event's request. */
    public static void publish(Turn turn, String key, Event event, List<Header> trace) {
        var type = new Header(Headers.EVENT, event.type().label().getBytes(UTF_8));
        turn.publish(
                Turn.Outlet.EVENTS,
                key.getBytes(UTF_8),
                trace.isEmpty() ? List.of(type) : Lists.asList(type, trace.toArray(Header[]::new)),
                event);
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
        return new EventBuilder(turn, type)
                .model(model)
                .detail(detail)
                .until(until)
                .command(commandId)
                .build();
    }
}
