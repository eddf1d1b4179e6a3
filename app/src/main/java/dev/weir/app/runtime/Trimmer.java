package dev.weir.app.runtime;

import dev.weir.client.Cluster;
import dev.weir.client.Partitions;
import dev.weir.client.Topic;
import dev.weir.connectors.Daemons;
import dev.weir.connectors.executor.JobExecutor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes what has been read from the pipeline's own topics. They have no retention time, so downtime loses nothing. */
final class Trimmer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Trimmer.class);

    private final Admin admin;
    private final List<String> groups;
    private final Set<String> topics;
    private final ScheduledExecutorService timer = Daemons.timer("weir-trimmer");

    Trimmer(Cluster cluster, Admin admin, String applicationId) {
        this.admin = admin;
        this.groups = List.of(applicationId, JobExecutor.group(applicationId));
        this.topics = Stream.of(Topic.values())
                .filter(topic -> !topic.isPublic())
                .map(cluster::name)
                .collect(Collectors.toSet());
        var _ = timer.scheduleWithFixedDelay(this::trim, 30, 60, TimeUnit.SECONDS);
    }

    private void trim() {
        try {
            Map<TopicPartition, RecordsToDelete> read = new HashMap<>();
            for (String group : groups) {
                Partitions.readBy(admin, group).forEach((partition, offset) -> {
                    if (topics.contains(partition.topic())) {
                        read.put(partition, RecordsToDelete.beforeOffset(offset));
                    }
                });
            }
            admin.deleteRecords(read).all().get();
        } catch (ExecutionException e) {
            LOG.warn("The pipeline's own topics could not be trimmed, and grow until they can", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
