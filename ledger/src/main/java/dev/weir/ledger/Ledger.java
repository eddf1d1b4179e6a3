package dev.weir.ledger;

import dev.weir.client.Cluster;
import dev.weir.client.Records;
import dev.weir.client.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;

/** One pipeline's ledger in one file, which follows the topics for as long as it is open. Thread-safe. */
public final class Ledger implements AutoCloseable {
    /** For executions that have ended. Open cases and dead letters stay. */
    static final Duration RETENTION = Duration.ofDays(30);

    /** Half of what Kafka keeps a compacted topic's deletions for by default. */
    static final Duration TOMBSTONES_LAST = Duration.ofHours(12);

    private final Database writer;
    private final Database reader;
    private final Follower follower;

    public Ledger(Path file, Cluster cluster, Admin admin, Records records) {
        this.writer = new Database(file);
        writer.migrate();
        this.reader = new Database(file);
        this.follower = new Follower(cluster, admin, new Projection(writer, cluster, records));
    }

    /** Completes when the ledger has all that those topics hold now. */
    public CompletableFuture<Void> catchUp(Set<Topic> topics) {
        return follower.catchUp(topics);
    }

    public Executions executions() {
        return new Executions(reader);
    }

    public Cases cases() {
        return new Cases(reader);
    }

    public DeadLetters deadLetters() {
        return new DeadLetters(reader);
    }

    @Override
    public void close() {
        try (writer;
                reader) {
            follower.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
