package dev.weir.simulator;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The latest calls, and counts of all calls. Thread-safe. */
final class CallLog {
    record Stats(long calls, Map<String, Map<Integer, Long>> models) {}

    private final int capacity;
    private final Deque<CallRecord> latest = new ArrayDeque<>();
    private final Map<String, Map<Integer, Long>> counts = new HashMap<>();
    private long total;

    CallLog(int capacity) {
        this.capacity = capacity;
    }

    synchronized void add(CallRecord call) {
        if (latest.size() == capacity) {
            latest.removeFirst();
        }
        latest.addLast(call);
        counts.computeIfAbsent(call.model(), model -> new HashMap<>()).merge(call.status(), 1L, Long::sum);
        total++;
    }

    synchronized List<CallRecord> latest() {
        return List.copyOf(latest);
    }

    synchronized long total() {
        return total;
    }

    synchronized Stats stats() {
        var models = new TreeMap<String, Map<Integer, Long>>();
        counts.forEach((model, byStatus) -> models.put(model, new TreeMap<>(byStatus)));
        return new Stats(total, models);
    }
}
