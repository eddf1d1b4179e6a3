package dev.weir.app.runtime;

import dev.weir.connectors.Daemons;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.DescribeClusterOptions;

/** Says when the broker stops answering and when it is back. Kafka's clients wait for it in silence. */
final class BrokerWatch implements AutoCloseable {
    private static final int EVERY_MS = 5_000;

    private final ScheduledExecutorService timer = Daemons.timer("weir-broker-watch");
    private final Connection connection;
    private final Consumer<String> notices;
    private volatile boolean reachable = true;

    BrokerWatch(Connection connection, Consumer<String> notices) {
        this.connection = connection;
        this.notices = notices;
        var _ = timer.scheduleWithFixedDelay(this::look, EVERY_MS, EVERY_MS, TimeUnit.MILLISECONDS);
    }

    boolean isReachable() {
        return reachable;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void look() {
        try {
            connection
                    .admin()
                    .describeCluster(new DescribeClusterOptions().timeoutMs(2 * EVERY_MS))
                    .clusterId()
                    .get();
            report(true, "The Kafka broker at %s answers again.");
        } catch (ExecutionException e) {
            report(false, "No Kafka broker answers at %s. Weir keeps trying, and loses nothing meanwhile.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(boolean answers, String change) {
        if (answers != reachable && !timer.isShutdown()) {
            reachable = answers;
            notices.accept(change.formatted(connection.cluster()));
        }
    }
}
