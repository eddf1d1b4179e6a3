package dev.weir.ledger;

import dev.weir.client.Cluster;
import dev.weir.client.Records;
import dev.weir.client.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/** One pipeline's ledger. It reads the topics when a reader waits, and all the time once it is told to {@link #follow}. Thread-safe. */
public final class Ledger implements AutoCloseable {
    /** Half of what Kafka keeps a compacted topic's deletions for by default. */
    static final Duration TOMBSTONES_LAST = Duration.ofHours(12);

    private final Database database;
    private final Payloads payloads;
    private final Follower follower;

    public Ledger(Site site, String pipeline, Cluster cluster, Admin admin, Records records) {
        this.database = new Database(site.engine(), pipeline);
        this.payloads = new Payloads(cluster, records);
        this.follower = new Follower(
                cluster, admin, new Projection(database, cluster, records, site.keepsPayloads()), site.retention());
    }

    /** Of the processes that share a database and do this, one at a time reads the topics unasked. */
    public void follow() {
        follower.volunteer();
    }

    /** Completes when the ledger has all that those topics hold now. */
    public CompletableFuture<Void> catchUp(Set<Topic> topics) {
        return follower.catchUp(topics);
    }

    /** For each partition that it reads, the offset that it has come to. */
    public Map<TopicPartition, Long> positions() {
        return Projection.positions(database);
    }

    public Executions executions() {
        return new Executions(database, payloads);
    }

    public Search search() {
        return new Search(database);
    }

    public Cases cases() {
        return new Cases(database, payloads);
    }

    public DeadLetters deadLetters() {
        return new DeadLetters(database);
    }

    public Tallies tallies() {
        return new Tallies(database);
    }

    @Override
    public void close() {
        try (database;
                payloads) {
            follower.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
