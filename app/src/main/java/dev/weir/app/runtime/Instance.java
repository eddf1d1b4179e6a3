package dev.weir.app.runtime;

import dev.weir.app.CannotRun;
import dev.weir.app.signals.EventLog;
import dev.weir.app.signals.Observers;
import dev.weir.app.signals.Traces;
import dev.weir.client.Cluster;
import dev.weir.client.RecordWriter;
import dev.weir.client.Topic;
import dev.weir.connectors.executor.JobExecutor;
import dev.weir.connectors.executor.Jobs;
import dev.weir.connectors.tool.ToolClient;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Monitoring;
import dev.weir.policy.config.Source;
import dev.weir.policy.config.Tool;
import dev.weir.topology.Flow;
import dev.weir.topology.Observer;
import dev.weir.topology.Sources;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** One Weir instance: a broker if none is configured, the topics, the flow and the executor. */
public final class Instance implements AutoCloseable {
    private final Closer closer = new Closer();
    private final Config config;
    private final DataDir dataDir;
    private final Consumer<String> notices;
    private final Connection connection;
    private final Vertx vertx;
    private final Jobs jobs;
    private final @Nullable Flow flow;
    private final @Nullable JobExecutor executor;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private volatile @Nullable BrokerWatch watch;

    /**
     * Connects and makes the topics, and takes no work before {@link #start}.
     *
     * @param embeddedPort 0 takes a free one
     * @param notices hears of trouble that Weir waits out
     * @param stop ends such a wait
     */
    public Instance(
            Config config, DataDir dataDir, int embeddedPort, Consumer<String> notices, CompletableFuture<?> stop) {
        this(config, dataDir, embeddedPort, Duty.USUAL, notices, stop);
    }

    public Instance(
            Config config,
            DataDir dataDir,
            int embeddedPort,
            Duty duty,
            Consumer<String> notices,
            CompletableFuture<?> stop) {
        String applicationId = config.kafka().applicationId();
        this.config = config;
        this.dataDir = dataDir;
        this.notices = notices;
        this.connection = closer.add(Connection.owning(config, dataDir, embeddedPort));
        Cluster cluster = connection.cluster();
        try {
            RecordWriter writer = Registries.writer(config, cluster, notices, stop);
            this.vertx = newVertx();
            closer.add(() -> vertx.close().await());
            ToolClient tools = closer.add(new ToolClient(config, vertx, Clock.systemUTC()));
            Config described = config.withTools(describe(tools));
            this.jobs = closer.add(
                    new Jobs(described, connection.registry(), tools, duty.staging(), vertx, Clock.systemUTC()));
            closer.add(new Trimmer(cluster, connection.admin(), applicationId));
            // The executor closes first, so that the flow is there for the outcomes of the last calls.
            this.flow = !duty.role().hasFlow()
                    ? null
                    : closer.add(new Flow(
                            described,
                            cluster,
                            connection.layout(),
                            writer,
                            withLogAndTraces(duty.observers()),
                            () -> connection
                                    .partitions(cluster.name(Topic.REQUESTS))
                                    .size(),
                            dataDir.resolve("state"),
                            dataDir.instanceId()));
            this.executor = !duty.role().hasExecutor()
                    ? null
                    : closer.add(new JobExecutor(
                            cluster, applicationId, dataDir.instanceId(), connection.hostsBroker(), jobs));
        } catch (RuntimeException e) {
            throw closer.abandon(e);
        }
    }

    /** Vert.x without its cache folder, which would be left behind by a kill. */
    public static Vertx newVertx() {
        return Vertx.vertx(new VertxOptions()
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    }

    /** The future completes when the instance takes work. */
    public CompletableFuture<Void> start() {
        watch = closer.add(new BrokerWatch(connection, notices));
        List<CompletableFuture<Void>> parts = new ArrayList<>();
        if (flow != null) {
            watch(flow.failure());
            parts.add(flow.start());
        }
        if (executor != null) {
            watch(executor.failure());
            parts.add(executor.start());
        }
        return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new));
    }

    /** Keeps it from calling a model or a tool for any request but those of these keys. */
    public void callOnlyFor(Set<String> runs) {
        jobs.callOnlyFor(runs);
    }

    /** The future completes when every source is being read. */
    public CompletableFuture<Void> readSources() {
        for (Source source : config.sources().values()) {
            try {
                List<TopicPartition> partitions = connection.partitionsOfSource(source.topic());
                if (source.start() == Source.Start.LATEST) {
                    Sources.pinStart(connection.admin(), Sources.group(config.kafka(), source), partitions);
                }
            } catch (CompletionException | ExecutionException | InterruptedException e) {
                throw e.getCause() instanceof UnknownTopicOrPartitionException
                        ? new CannotRun(
                                "The source " + source.name() + " names a topic that does not exist: " + source.topic()
                                        + ". Create it first.",
                                e)
                        : CannotRun.of("Cannot read the source " + source.name(), e);
            }
        }
        Sources sources = closer.add(
                new Sources(config, cluster(), connection.layout(), dataDir.resolve("state"), dataDir.instanceId()));
        watch(sources.failure());
        return sources.start();
    }

    /** Completes if a part of the pipeline stops for good. */
    public CompletableFuture<CannotRun> failure() {
        return failure.thenApply(fault -> CannotRun.of("The pipeline stopped", fault));
    }

    public boolean isReady() {
        return (flow == null || flow.isRunning()) && watch != null && reachesKafka();
    }

    /** False from some seconds after the broker has stopped answering. */
    public boolean reachesKafka() {
        BrokerWatch started = watch;
        return started == null || started.isReachable();
    }

    /** Whether another instance works the same topics, so that the two would share each other's requests. */
    public boolean hasCompany() {
        return connection.instances().stream().anyMatch(client -> !client.contains(dataDir.instanceId()));
    }

    public int runningCalls() {
        return executor == null ? 0 : executor.running();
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
        if (executor != null) {
            executor.drain();
        }
    }

    /** Waits for the calls that are running, so that none is paid for twice. */
    @Override
    public void close() {
        closer.close();
    }

    private Observer withLogAndTraces(List<Observer> others) {
        List<Observer> all = new ArrayList<>(others);
        all.add(closer.add(new EventLog()));
        Monitoring.Tracing tracing = config.monitoring().tracing();
        if (tracing != null) {
            all.add(closer.add(new Traces(config, tracing, dataDir.instanceId())));
        }
        return new Observers(all);
    }

    private Map<String, Tool> describe(ToolClient tools) {
        try {
            return tools.described(dataDir.resolve("mcp-tools.json"), notices);
        } catch (IOException e) {
            throw new CannotRun(String.valueOf(e.getMessage()), e);
        }
    }

    private void watch(CompletableFuture<Throwable> part) {
        var _ = part.thenAccept(failure::complete);
    }
}
