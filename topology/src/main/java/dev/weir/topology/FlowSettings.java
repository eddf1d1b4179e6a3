package dev.weir.topology;

import dev.weir.client.Cluster;
import dev.weir.policy.config.KafkaSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.StreamsConfig;

/** How Kafka Streams is set up. */
final class FlowSettings {
    private FlowSettings() {}

    static Map<String, Object> of(
            KafkaSettings kafka,
            String applicationId,
            int partitions,
            Cluster cluster,
            Path stateDir,
            String instanceId) {

        Map<String, Object> tuning = new HashMap<>();
        cluster.producerTuning().forEach((name, value) -> tuning.put(StreamsConfig.producerPrefix(name), value));
        // Nothing is seen before its commit, which flushes, so lingering delays nothing.
        tuning.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), CommitPace.LONGEST_MS);
        // The processors ask for commits sooner.
        tuning.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1_000);
        tuning.put(StreamsConfig.POLL_MS_CONFIG, CommitPace.IDLE_POLL_MS);
        tuning.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
        // A dead instance's partitions move on when its session ends.
        tuning.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
        tuning.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
        // A new instance gets its partitions at the first of these after it has copied their state.
        tuning.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        // A partition that resumes after a pause waits for the fetch that is out.
        tuning.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        // Outcomes and leases wait behind whatever has been fetched of a backlog.
        tuning.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 256 << 10);

        // A flow cannot close while its restore waits on one of these, as it does for a partition that its changelog
        // lacks.
        for (String timeout : List.of(
                CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG)) {
            tuning.put(StreamsConfig.adminClientPrefix(timeout), 10_000);
            tuning.put(StreamsConfig.restoreConsumerPrefix(timeout), 10_000);
        }
        // Without this, a kill or a fenced thread throws the local state away, and all of it must be restored.
        tuning.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
        tuning.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedRocksDb.class);
        int cores = Runtime.getRuntime().availableProcessors();
        tuning.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, Math.max(1, Math.min(partitions, cores / 2)));
        if (kafka.replicationFactor() != null) {
            tuning.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, (int) kafka.replicationFactor());
        }
        if (kafka.bootstrapServers() == null) {
            tuning.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, "embedded");
        }
        return cluster.settings(
                tuning,
                Map.of(
                        StreamsConfig.APPLICATION_ID_CONFIG,
                        applicationId,
                        StreamsConfig.CLIENT_ID_CONFIG,
                        applicationId + "-" + instanceId,
                        StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
                        StreamsConfig.EXACTLY_ONCE_V2,
                        StreamsConfig.STATE_DIR_CONFIG,
                        stateDir.toString()));
    }

    /** An instance that is alone on its embedded broker keeps its place in the group, to be back at once. */
    static CloseOptions closing(KafkaSettings kafka) {
        return CloseOptions.timeout(Duration.ofSeconds(30))
                .withGroupMembershipOperation(
                        kafka.bootstrapServers() == null
                                ? GroupMembershipOperation.REMAIN_IN_GROUP
                                : GroupMembershipOperation.LEAVE_GROUP);
    }
}
