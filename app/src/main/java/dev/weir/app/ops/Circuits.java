package dev.weir.app.ops;

import dev.weir.app.runtime.Connection;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.model.CircuitStatus;
import dev.weir.policy.config.Config;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The circuits' states, from their topic, which it goes on reading where it left off. Thread-safe. */
public final class Circuits implements AutoCloseable {
    private final Config config;
    private final Connection connection;
    private final Map<String, CircuitStatus> latest = new HashMap<>();
    private @Nullable Tail tail;

    Circuits(Config config, Connection connection) {
        this.config = config;
        this.connection = connection;
    }

    /** One for each configured model and tool. A circuit that has never moved is closed. */
    synchronized List<CircuitStatus> now() {
        if (tail == null) {
            tail = Tail.fromStart(connection.cluster(), Topic.CIRCUITS);
        }
        tail.drain(record -> {
            CircuitStatus status = connection.records().read(record.value(), CircuitStatus.class);
            latest.put(status.model(), status);
        });
        return config.callees().stream()
                .map(name -> latest.getOrDefault(
                        name, new CircuitStatus(name, CircuitStatus.State.CLOSED, null, null, null)))
                .toList();
    }

    @Override
    public synchronized void close() {
        if (tail != null) {
            tail.close();
        }
    }
}
