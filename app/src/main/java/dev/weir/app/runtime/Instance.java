package dev.weir.app.runtime;

import dev.weir.app.CannotRun;
import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.connectors.executor.JobExecutor;
import dev.weir.connectors.executor.Jobs;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.KafkaSettings;
import dev.weir.topology.Flow;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;

/** One Weir instance: a broker if none is configured, the topics, the flow and the executor. */
public final class Instance implements AutoCloseable {
    private final Closer closer = new Closer();
    private final Config config;
    private final Cluster cluster;
    private final Admin admin;
    private final Vertx vertx;
    private final Flow flow;
    private final JobExecutor executor;

    /** Connects and makes the topics, and takes no work before {@link #start}. Port 0 takes a free one. */
    public Instance(Config config, DataDir dataDir, int embeddedPort) {
        this.config = config;
        KafkaSettings kafka = config.kafka();
        boolean alone = kafka.bootstrapServers() == null;
        try {
            this.cluster = cluster(
                    config,
                    kafka.bootstrapServers() != null
                            ? kafka.bootstrapServers()
                            : closer.add(EmbeddedBroker.start(dataDir.resolve("kafka"), embeddedPort))
                                    .bootstrapServers());
            this.admin = cluster.admin();
            closer.add(() -> admin.close(Duration.ZERO));
            Layout layout = provideTopics();
            this.vertx = newVertx();
            closer.add(() -> vertx.close().await());
            Jobs jobs = closer.add(new Jobs(config, vertx, Clock.systemUTC()));
            closer.add(new Trimmer(cluster, admin, kafka.applicationId()));
            // The executor closes first, so that the flow is there for the outcomes of the last calls.
            this.flow = closer.add(new Flow(config, cluster, layout, dataDir.resolve("state"), alone));
            this.executor =
                    closer.add(new JobExecutor(cluster, kafka.applicationId(), dataDir.instanceId(), alone, jobs));
        } catch (RuntimeException e) {
            closer.close();
            throw e instanceof KafkaException ? CannotRun.of("Cannot use Kafka", e) : e;
        }
    }

    public static Cluster cluster(Config config, String bootstrapServers) {
        KafkaSettings kafka = config.kafka();
        checkLogin(kafka.properties().get(SaslConfigs.SASL_JAAS_CONFIG));
        return new Cluster(
                bootstrapServers,
                kafka.topicPrefix(),
                kafka.properties(),
                config.limits().recordBytes());
    }

    /** Kafka's own complaint quotes the word at fault, which is often a password, so it is not even kept as a cause. */
    private static void checkLogin(@Nullable String jaas) {
        if (jaas == null) {
            return;
        }
        try {
            JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(jaas)));
        } catch (IllegalArgumentException | KafkaException quotesASecret) {
            throw new CannotRun("Kafka does not accept sasl.jaas.config in kafka.properties. Its form is: "
                    + "LOGIN_MODULE required username=\"NAME\" password=\"PASSWORD\";");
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
        return CompletableFuture.allOf(flow.start(), executor.start());
    }

    /** Completes if a part of the pipeline stops for good. */
    public CompletableFuture<CannotRun> failure() {
        return flow.failure().applyToEither(executor.failure(), fault -> CannotRun.of("The pipeline stopped", fault));
    }

    public boolean isReady() {
        return flow.isRunning();
    }

    public int runningCalls() {
        return executor.running();
    }

    public Cluster cluster() {
        return cluster;
    }

    public Admin admin() {
        return admin;
    }

    public Vertx vertx() {
        return vertx;
    }

    /** Waits for the calls that are running, so that none is paid for twice. */
    @Override
    public void close() {
        closer.close();
    }

    private Layout provideTopics() {
        try {
            return Layout.provide(
                    cluster, admin, config.kafka().partitions(), config.kafka().replicationFactor());
        } catch (ExecutionException e) {
            throw e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException
                    ? new CannotRun("No Kafka broker answers at " + cluster + ". Check kafka.bootstrap_servers.", e)
                    : CannotRun.of("Cannot set up the topics at " + cluster, e);
        } catch (IllegalStateException e) {
            throw CannotRun.of("Cannot use the topics at " + cluster, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CannotRun("Interrupted.", e);
        }
    }
}
