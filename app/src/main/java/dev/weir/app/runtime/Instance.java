package dev.weir.app.runtime;

import dev.weir.app.CannotRun;
import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.connectors.executor.JobExecutor;
import dev.weir.connectors.executor.Jobs;
import dev.weir.policy.config.Config;
import dev.weir.topology.Flow;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** One Weir instance: a broker if none is configured, the topics, the flow and the executor. */
public final class Instance implements AutoCloseable {
    private final Closer closer = new Closer();
    private final String applicationId;
    private final String instanceId;
    private final boolean alone;
    private final Connection connection;
    private final Vertx vertx;
    private final Flow flow;
    private final JobExecutor executor;
    private volatile @Nullable BrokerWatch watch;

    /** Connects and makes the topics, and takes no work before {@link #start}. Port 0 takes a free one. */
    public Instance(Config config, DataDir dataDir, int embeddedPort) {
        this.applicationId = config.kafka().applicationId();
        this.instanceId = dataDir.instanceId();
        this.alone = config.kafka().bootstrapServers() == null;
        this.connection = closer.add(Connection.owning(config, dataDir, embeddedPort));
        Cluster cluster = connection.cluster();
        try {
            this.vertx = newVertx();
            closer.add(() -> vertx.close().await());
            Jobs jobs = closer.add(new Jobs(config, vertx, Clock.systemUTC()));
            closer.add(new Trimmer(cluster, connection.admin(), applicationId));
            // The executor closes first, so that the flow is there for the outcomes of the last calls.
            this.flow = closer.add(new Flow(
                    config,
                    cluster,
                    connection.layout(),
                    () -> connection
                            .describe(cluster.name(Topic.REQUESTS))
                            .partitions()
                            .size(),
                    dataDir.resolve("state"),
                    instanceId));
            this.executor = closer.add(new JobExecutor(cluster, applicationId, instanceId, alone, jobs));
        } catch (RuntimeException e) {
            closer.close();
            throw e instanceof KafkaException ? CannotRun.of("Cannot use Kafka", e) : e;
        }
    }

    /** Vert.x without its cache folder, which would be left behind by a kill. */
    public static Vertx newVertx() {
        return Vertx.vertx(new VertxOptions()
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    }

    /** The future completes when the instance takes work. {@code notices} hears of trouble that Weir waits out. */
    public CompletableFuture<Void> start(Consumer<String> notices) {
        watch = closer.add(new BrokerWatch(connection, notices));
        return CompletableFuture.allOf(flow.start(), executor.start());
    }

    /** Completes if a part of the pipeline stops for good. */
    public CompletableFuture<CannotRun> failure() {
        return flow.failure().applyToEither(executor.failure(), fault -> CannotRun.of("The pipeline stopped", fault));
    }

    public boolean isReady() {
        BrokerWatch started = watch;
        return flow.isRunning() && started != null && started.isReachable();
    }

    /** Whether another instance works the same topics, so that the two would share each other's requests. */
    public boolean hasCompany() {
        return !alone && connection.instances(applicationId).stream().anyMatch(client -> !client.contains(instanceId));
    }

    public int runningCalls() {
        return executor.running();
    }

    public Connection connection() {
        return connection;
    }

    public Cluster cluster() {
        return connection.cluster();
    }

    public Vertx vertx() {
        return vertx;
    }

    /** Starts no more calls, and waits for those that are running. The flow goes on. */
    public void drain() {
        executor.drain();
    }

    /** Waits for the calls that are running, so that none is paid for twice. */
    @Override
    public void close() {
        closer.close();
    }
}
