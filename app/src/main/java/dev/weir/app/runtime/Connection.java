package dev.weir.app.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import dev.weir.app.CannotRun;
import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.Partitions;
import dev.weir.client.Records;
import dev.weir.client.SchemaRegistry;
import dev.weir.client.Topic;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.KafkaSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;

/** The way to a pipeline's topics, on the configured broker or on the embedded one of a data folder. */
public final class Connection implements AutoCloseable {
    private static final String ADDRESS_FILE = "broker-address";

    private final Closer closer = new Closer();
    private final Cluster cluster;
    private final Admin admin;
    private final Layout layout;
    private final @Nullable SchemaRegistry registry;
    private final Records records;
    private final String applicationId;
    private boolean hostsBroker;

    private Connection(Config config, boolean mayCreate, Function<Connection, String> broker) {
        this.registry = Registries.of(config);
        this.records = registry == null ? Records.JSON : Records.through(registry);
        this.applicationId = config.kafka().applicationId();
        try {
            this.cluster = cluster(config, broker.apply(this));
            this.admin = cluster.admin();
            closer.add(() -> admin.close(Duration.ZERO));
            this.layout = provideTopics(config.kafka(), mayCreate);
        } catch (RuntimeException e) {
            throw closer.abandon(e);
        }
    }

    /** For the process that holds the data folder. Port 0 takes a free one. */
    static Connection owning(Config config, DataDir dataDir, int embeddedPort) {
        String servers = config.kafka().bootstrapServers();
        return new Connection(
                config, true, opening -> servers != null ? servers : opening.startBroker(dataDir, embeddedPort));
    }

    /** For a command that works beside a running instance, or starts the folder's broker if there is none. */
    public static Connection visiting(Config config, Path folder) {
        String servers = config.kafka().bootstrapServers();
        return new Connection(config, false, opening -> {
            if (servers != null) {
                return servers;
            }
            if (Files.notExists(folder)) {
                throw new CannotRun("No pipeline has run in " + folder + ". Name its folder with --data-dir.");
            }
            return DataDir.tryClaim(folder)
                    .map(dataDir -> opening.startBroker(opening.closer.add(dataDir), 0))
                    .orElseGet(() -> address(folder));
        });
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

    /** Whether the embedded broker runs in this process, so that no other instance can. */
    public boolean hostsBroker() {
        return hostsBroker;
    }

    /** The client ids of the instances that other processes may be running on these topics. */
    public List<String> instances() {
        if (hostsBroker) {
            return List.of();
        }
        try {
            return requireNonNull(admin.describeConsumerGroups(List.of(applicationId))
                            .describedGroups()
                            .get(applicationId))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .members()
                    .stream()
                    .map(MemberDescription::clientId)
                    .toList();
        } catch (CompletionException e) {
            if (Throwables.getRootCause(e) instanceof GroupIdNotFoundException) {
                return List.of();
            }
            throw CannotRun.of("Cannot read the group " + applicationId, e);
        }
    }

    public TopicDescription describe(String topic) {
        return requireNonNull(
                        admin.describeTopics(List.of(topic)).topicNameValues().get(topic))
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    public List<TopicPartition> partitions(String topic) {
        return Partitions.of(List.of(describe(topic)));
    }

    /** On the embedded broker, which runs only while Weir does, nobody could have made the topic before. */
    List<TopicPartition> partitionsOfSource(String topic) throws ExecutionException, InterruptedException {
        if (!hostsBroker || admin.listTopics().names().get().contains(topic)) {
            return partitions(topic);
        }
        admin.createTopics(List.of(new NewTopic(topic, layout.partitions(), (short) 1)))
                .all()
                .get();
        // The broker learns of a new topic a moment after the controller has made it.
        while (!admin.listTopics().names().get().contains(topic)) {
            Thread.sleep(20);
        }
        return partitions(topic);
    }

    /** Tells this pipeline from every other, and is safe in a file's name. */
    public String pipelineId() {
        String clusterId = admin.describeCluster()
                .clusterId()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        return Hashing.sha256()
                .hashString(clusterId + '/' + cluster.topicPrefix(), UTF_8)
                .toString()
                .substring(0, 12);
    }

    @Nullable
    SchemaRegistry registry() {
        return registry;
    }

    public Records records() {
        return records;
    }

    public Cluster cluster() {
        return cluster;
    }

    public Admin admin() {
        return admin;
    }

    public Layout layout() {
        return layout;
    }

    @Override
    public void close() {
        closer.close();
    }

    private String startBroker(DataDir dataDir, int port) {
        hostsBroker = true;
        Path file = dataDir.resolve(ADDRESS_FILE);
        try {
            Files.deleteIfExists(file);
            String servers = closer.add(EmbeddedBroker.start(dataDir.resolve("kafka"), port))
                    .bootstrapServers();
            Files.writeString(file, servers);
            closer.add(() -> Files.deleteIfExists(file));
            return servers;
        } catch (IOException e) {
            throw CannotRun.of("Cannot write " + file, e);
        }
    }

    private static String address(Path folder) {
        try {
            return Files.readString(folder.resolve(ADDRESS_FILE));
        } catch (IOException e) {
            throw new CannotRun("The broker in " + folder + " is starting or stopping. Try again in a moment.", e);
        }
    }

    private Layout provideTopics(KafkaSettings kafka, boolean mayCreate) {
        try {
            if (!mayCreate && !admin.listTopics().names().get().contains(cluster.name(Topic.COMMANDS))) {
                throw new CannotRun("No pipeline has run on the topics " + cluster.topicPrefix() + "* at " + cluster
                        + ". Start one with `weir serve`, or check kafka.topic_prefix.");
            }
            return Layout.provide(cluster, admin, kafka.partitions(), kafka.replicationFactor());
        } catch (ExecutionException e) {
            throw e.getCause() instanceof TimeoutException
                    ? new CannotRun("No Kafka broker answers at " + cluster + ". Check kafka.bootstrap_servers.", e)
                    : CannotRun.of("Cannot set up the topics at " + cluster, e);
        } catch (IllegalStateException e) {
            throw CannotRun.of("Cannot use the topics at " + cluster, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CannotRun("Interrupted.", e);
        }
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
}
