package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;
import java.util.List;

/** What a partition's watchdog takes, all through {@code classified} so that it sees them in one order. */
public sealed interface WatchMessage extends Message {
    /** A partition has one watchdog, so its messages name their partition and share one key. */
    String KEY = "watchdog";

    long HEARTBEAT_MS = 1_000;

    /** An executor that misses this many heartbeats is dead. */
    int PATIENCE = 12;

    /** The jobs that an executor took in one transaction, written before it starts any. */
    record Claim(String executor, long number, List<Claimed> jobs) implements WatchMessage {}

    record Claimed(String run, AttemptId id) {}

    /** An executor's sign of life, with the numbers of the claims whose every outcome it has now written. */
    record Heartbeat(String executor, List<Long> settled) implements WatchMessage {}

    record Tick(long sentAt) implements WatchMessage {}
}
