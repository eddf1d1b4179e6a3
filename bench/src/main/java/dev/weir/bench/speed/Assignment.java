package dev.weir.bench.speed;

import dev.weir.client.Cluster;
import java.nio.file.Path;

/**
 * All that a peer's JVM is told.
 *
 * @param serverPort of the peer's own server on loopback, or 0 if it has none
 */
record Assignment(Trial trial, Cluster cluster, String providerUrl, String toolUrl, int serverPort, String folder) {
    int concurrency() {
        return trial.entrant().concurrency();
    }

    CheckedCall newCall() {
        return new CheckedCall(providerUrl, concurrency());
    }

    /** Where a peer that measures itself leaves its figures. */
    Path figuresFile() {
        return Path.of(folder, "figures.json");
    }
}
