package dev.weir.topology;

import com.google.common.collect.Maps;
import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.Partitions;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.KafkaSettings;
import dev.weir.policy.config.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Reads the user's own topics. Each is a small Streams application of its own, so that instances which disagree on the
 * sources during a deploy still agree on the flow.
 */
public final class Sources implements AutoCloseable {
    private final List<KafkaStreams> readers = new ArrayList<>();
    private final List<CompletableFuture<Void>> running = new ArrayList<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final KafkaSettings kafka;

    public Sources(Config config, Cluster cluster, Layout layout, Path stateDir, String instanceId) {
        this.kafka = config.kafka();
        for (Source source : config.sources().values()) {
            var reader = new KafkaStreams(
                    Wiring.of(source, config, cluster, layout),
                    new StreamsConfig(FlowSettings.of(kafka, group(kafka, source), 1, cluster, stateDir, instanceId)),
                    new PacedClients());
            var ready = new CompletableFuture<Void>();
            reader.setUncaughtExceptionHandler(fault -> ThreadFaults.respondTo(fault, failure));
            reader.setStateListener((state, before) -> {
                if (state == KafkaStreams.State.RUNNING) {
                    ready.complete(null);
                }
            });
            readers.add(reader);
            running.add(ready);
        }
    }

    public static String group(KafkaSettings kafka, Source source) {
        return kafka.applicationId() + "-source-" + source.name();
    }

    /**
     * Stores where a source that starts at the latest record begins. Left to the consumer, that would be settled anew at
     * each start until the first record came, and what was written between would be skipped.
     */
    public static void pinStart(Admin admin, String group, List<TopicPartition> partitions)
            throws ExecutionException, InterruptedException {
        Map<TopicPartition, OffsetAndMetadata> stored = admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
        if (partitions.stream().map(stored::get).anyMatch(Objects::nonNull)) {
            return;
        }
        Map<TopicPartition, Long> ends =
                Partitions.offsets(admin, partitions, OffsetSpec.latest()).get();

        try {
            admin.alterConsumerGroupOffsets(group, Maps.transformValues(ends, OffsetAndMetadata::new))
                    .all()
                    .get();
        } catch (ExecutionException e) {
            // The group has members, so another instance came first.
            if (!(e.getCause() instanceof UnknownMemberIdException)) {
                throw e;
            }
        }
    }

    public CompletableFuture<Void> start() {
        readers.forEach(KafkaStreams::start);
        return CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new));
    }

    /** Completes if a reader stops for good. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    @Override
    public void close() {
        readers.forEach(reader -> reader.close(FlowSettings.closing(kafka)));
    }
}
