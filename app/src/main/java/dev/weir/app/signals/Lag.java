package dev.weir.app.signals;

import dev.weir.app.runtime.Connection;
import dev.weir.client.Cluster;
import dev.weir.client.Partitions;
import dev.weir.client.Topic;
import dev.weir.connectors.executor.JobExecutor;
import dev.weir.policy.config.Config;
import dev.weir.topology.Sources;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** Asks the broker how far readers are behind. It blocks. */
record Lag(Config config, Connection connection) {
    /** By group and topic. */
    Map<Tags, Long> ofGroups() throws ExecutionException, InterruptedException {
        Cluster cluster = connection.cluster();
        String flow = config.kafka().applicationId();
        Map<String, List<String>> groups = new TreeMap<>();
        groups.put(
                flow,
                Stream.of(Topic.values())
                        .filter(topic -> topic == Topic.REQUESTS || (!topic.isPublic() && topic != Topic.ATTEMPTS))
                        .map(cluster::name)
                        .toList());
        groups.put(JobExecutor.group(flow), List.of(cluster.name(Topic.ATTEMPTS)));
        config.sources()
                .values()
                .forEach(source -> groups.put(Sources.group(config.kafka(), source), List.of(source.topic())));

        Map<Tags, Long> lags = new HashMap<>();
        for (Map.Entry<String, List<String>> group : groups.entrySet()) {
            behind(group.getValue(), Partitions.readBy(connection.admin(), group.getKey()))
                    .forEach((topic, lag) -> lags.put(Tags.of("group", group.getKey(), "topic", topic), lag));
        }
        return lags;
    }

    /** By topic. */
    Map<Tags, Long> ofLedger(Map<TopicPartition, Long> positions) throws ExecutionException, InterruptedException {
        List<String> topics = Stream.of(Topic.EVENTS, Topic.CASES, Topic.DLQ, Topic.REPLAYS)
                .map(connection.cluster()::name)
                .toList();
        Map<Tags, Long> lags = new HashMap<>();
        behind(topics, positions).forEach((topic, lag) -> lags.put(Tags.of("topic", topic), lag));
        return lags;
    }

    private Map<String, Long> behind(List<String> topics, Map<TopicPartition, Long> read)
            throws ExecutionException, InterruptedException {
        Admin admin = connection.admin();
        List<TopicPartition> partitions =
                Partitions.of(admin.describeTopics(topics).allTopicNames().get().values());
        Map<TopicPartition, Long> starts =
                Partitions.offsets(admin, partitions, OffsetSpec.earliest()).get();
        Map<String, Long> lags = new HashMap<>();
        Partitions.offsets(admin, partitions, OffsetSpec.latest()).get().forEach((partition, end) -> {
            long from = Math.max(read.getOrDefault(partition, 0L), starts.getOrDefault(partition, 0L));
            // A transaction ends in a marker, which takes an offset that a reader with nothing to do never commits.
            int marker = isWrittenByWeir(partition.topic()) ? 1 : 0;
            lags.merge(partition.topic(), Math.max(0, end - from - marker), Long::sum);
        });
        return lags;
    }

    private boolean isWrittenByWeir(String name) {
        return Stream.of(Topic.values())
                .anyMatch(topic -> topic != Topic.REQUESTS
                        && connection.cluster().name(topic).equals(name));
    }
}
