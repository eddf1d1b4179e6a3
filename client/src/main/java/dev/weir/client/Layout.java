package dev.weir.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.model.RequestKey;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's topics as the broker has them.
 *
 * @param partitions the partition count of the pipeline's own topics
 * @param maxBytes the largest record that each topic takes
 */
public record Layout(int partitions, int requestPartitions, Map<Topic, Integer> maxBytes) {
    /** Below this, even a result without its output might not fit. */
    private static final int LEAST_PUBLIC_BYTES = 256 << 10;

    private static final int EVENT_ENVELOPE_BYTES = 16 << 10;
    private static final int DESCRIBE_TRIES = 100;

    /** Creates the topics that are missing and checks the others. Throws {@link IllegalStateException} on a misfit. */
    public static Layout provide(Cluster cluster, Admin admin, int partitions, @Nullable Short replicationFactor)
            throws ExecutionException, InterruptedException {
        Set<String> names = admin.listTopics().names().get();
        List<String> own = Stream.of(Topic.values())
                .filter(topic -> !topic.isPublic())
                .map(cluster::name)
                .filter(names::contains)
                .toList();
        // State is tied to its partition, so topics that exist overrule the configuration.
        int count = sharedPartitionCount(admin, own).orElse(partitions);
        List<NewTopic> missing = Stream.of(Topic.values())
                .filter(topic -> !names.contains(cluster.name(topic)))
                .map(topic -> new NewTopic(
                                cluster.name(topic), Optional.of(count), Optional.ofNullable(replicationFactor))
                        .configs(topic.settings(cluster.recordBytes())))
                .toList();
        for (KafkaFuture<Void> creation : admin.createTopics(missing).values().values()) {
            awaitUnlessRaced(creation);
        }
        String requests = cluster.name(Topic.REQUESTS);
        int requestPartitions = names.contains(requests)
                ? sharedPartitionCount(admin, List.of(requests)).orElseThrow()
                : count;
        return new Layout(count, requestPartitions, capacities(cluster, admin));
    }

    /** Whether each partition of {@code requests} has a namesake in the pipeline, whose task can read it. */
    public boolean hasRoomForIntake() {
        return requestPartitions <= partitions;
    }

    /** The partition of a key in the pipeline's own topics. For a request's id it is that of Java's producer. */
    public int partitionOf(String key) {
        return Utils.toPositive(Utils.murmur2(RequestKey.placing(key).getBytes(UTF_8))) % partitions;
    }

    public int maxBytes(Topic topic) {
        return requireNonNull(maxBytes.get(topic));
    }

    private static Optional<Integer> sharedPartitionCount(Admin admin, List<String> topics)
            throws ExecutionException, InterruptedException {
        Map<String, Integer> counts = new TreeMap<>();
        for (TopicDescription topic :
                admin.describeTopics(topics).allTopicNames().get().values()) {
            counts.put(topic.name(), topic.partitions().size());
        }
        if (Set.copyOf(counts.values()).size() > 1) {
            throw new IllegalStateException("Weir's own topics must all have the same number of partitions: " + counts);
        }
        return counts.values().stream().findAny();
    }

    private static void awaitUnlessRaced(KafkaFuture<Void> creation) throws ExecutionException, InterruptedException {
        try {
            creation.get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }

    private static Map<Topic, Integer> capacities(Cluster cluster, Admin admin)
            throws ExecutionException, InterruptedException {
        Map<ConfigResource, org.apache.kafka.clients.admin.Config> described = describe(cluster, admin);
        Map<Topic, Integer> capacities = new EnumMap<>(Topic.class);
        for (Topic topic : Topic.values()) {
            var limit =
                    requireNonNull(described.get(resource(cluster, topic))).get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
            int bytes =
                    limit == null || limit.value() == null ? cluster.recordBytes() : Integer.parseInt(limit.value());
            int needed = topic.isPublic() ? LEAST_PUBLIC_BYTES : cluster.recordBytes();
            if (bytes < needed && topic != Topic.REQUESTS) {
                throw new IllegalStateException("The topic " + cluster.name(topic) + " takes records of up to " + bytes
                        + " bytes, and Weir needs " + needed + ". Raise its max.message.bytes"
                        + (topic.isPublic() ? "." : ", or lower limits.max_bytes."));
            }
            capacities.put(topic, Math.min(bytes, cluster.recordBytes()));
        }
        // A client that waits for a result takes it from its event, so a result must fit both.
        int inEvent = requireNonNull(capacities.get(Topic.EVENTS)) - EVENT_ENVELOPE_BYTES;
        capacities.merge(Topic.RESULTS, inEvent, Math::min);
        return capacities;
    }

    /** A broker learns of a new topic a moment after the controller has made it. */
    private static Map<ConfigResource, org.apache.kafka.clients.admin.Config> describe(Cluster cluster, Admin admin)
            throws ExecutionException, InterruptedException {
        List<ConfigResource> topics =
                Stream.of(Topic.values()).map(topic -> resource(cluster, topic)).toList();
        for (int tries = 1; ; tries++) {
            try {
                return admin.describeConfigs(topics).all().get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || tries == DESCRIBE_TRIES) {
                    throw e;
                }
                Thread.sleep(50);
            }
        }
    }

    private static ConfigResource resource(Cluster cluster, Topic topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, cluster.name(topic));
    }
}
