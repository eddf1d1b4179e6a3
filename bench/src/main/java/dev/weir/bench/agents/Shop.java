package dev.weir.bench.agents;

import dev.weir.bench.harness.ToolServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tools that read, reserve and charge, with a log of every call. Thread-safe. */
final class Shop {
    static final String LOOK_UP = "look_up";
    /** Acts once for each key. */
    static final String RESERVE = "reserve";
    /** Acts on every call. */
    static final String CHARGE = "charge";

    private final List<ToolServer.Call> log = new ArrayList<>();
    private final Map<String, Integer> reservations = new HashMap<>();

    synchronized String serve(ToolServer.Call call) {
        log.add(call);
        int receipt =
                call.tool().equals(RESERVE) ? reservations.computeIfAbsent(call.key(), key -> log.size()) : log.size();
        return "{\"receipt\":" + receipt + "}";
    }

    /** Oldest first. */
    synchronized List<ToolServer.Call> log() {
        return List.copyOf(log);
    }

    /** How many requests whose ids start so have been charged. */
    long charged(String prefix) {
        return log().stream()
                .filter(call -> call.tool().equals(CHARGE))
                .map(call -> call.arguments().request())
                .filter(id -> id.startsWith(prefix))
                .distinct()
                .count();
    }
}
