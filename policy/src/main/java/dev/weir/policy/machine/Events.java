package dev.weir.policy.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.Event;
import java.util.List;

/** Writes to the {@code events} topic. */
public final class Events {
    private Events() {}

    /** Returns false if the event is too large. {@code key} keeps the events of one subject in order. */
    public static boolean publish(Turn turn, String key, Event event) {
        var type = new Header(Event.TYPE_HEADER, event.type().label().getBytes(UTF_8));
        return turn.publish(Turn.Outlet.EVENTS, key.getBytes(UTF_8), List.of(type), event);
    }
}
