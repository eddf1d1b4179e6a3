package dev.weir.policy.watch;

import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.WatchMessage;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The executors that have open claims on one partition.
 *
 * @param tickAt when to send the next tick; never while one is on its way
 */
public record Watch(Map<String, Watched> executors, long tickAt) implements Stored {
    public record Watched(int openClaims, int silentTicks) {
        boolean dead() {
            return silentTicks >= WatchMessage.PATIENCE;
        }
    }

    Watch with(String executor, Watched watched) {
        Map<String, Watched> changed = new TreeMap<>(executors);
        if (watched.openClaims() == 0) {
            changed.remove(executor);
        } else {
            changed.put(executor, watched);
        }
        return new Watch(changed, tickAt);
    }

    int openClaims(String executor) {
        Watched watched = executors.get(executor);
        return watched == null ? 0 : watched.openClaims();
    }

    Optional<String> firstDead() {
        return executors.entrySet().stream()
                .filter(entry -> entry.getValue().dead())
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
