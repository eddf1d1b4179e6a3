package dev.weir.topology;

import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.RecordWriter;
import dev.weir.client.Topic;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Headroom;
import dev.weir.policy.config.Source;
import dev.weir.policy.host.Codec;
import dev.weir.policy.host.Machines;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Message;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.request.Reception;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * The whole topology.
 *
 * <pre>
 *  sources ─▶ intake ─▶ accepted ─┐
 * requests ─▶ intake ─▶(accepted)─▶ ┌──────┐ ─▶ attempts ─▶ (executor) ─▶ classified
 *          classified · commands ─▶ │ flow │ ─▶ results · triage · dlq · events · circuits · cases · replays
 *                                   └──────┘ ◀▶ retry · fallback · gate · cache
 * </pre>
 */
public final class Wiring {
    static final String STORE = "actors";
    static final String HUB_STORE = "hubs";

    private static final String INTAKE = "intake";
    static final String INTAKE_SINK = "to-flow";
    static final String FLOW = "flow";

    private static final List<Topic> FLOW_INPUTS = List.of(
            Topic.ACCEPTED, Topic.CLASSIFIED, Topic.RETRY, Topic.FALLBACK, Topic.GATE, Topic.CACHE, Topic.COMMANDS);

    /** Streams drops a record whose timestamp is negative. */
    private static final TimestampExtractor AS_WRITTEN = (record, partitionTime) -> Math.max(0, record.timestamp());

    /** A task takes its oldest input first, so this keeps a backlog of new requests from hiding finished calls. */
    private static final TimestampExtractor ALWAYS_LAST = new WallclockTimestampExtractor();

    /** A record that Weir did not write reads as null. */
    private static final Deserializer<@Nullable Message> MESSAGES =
            (topic, bytes) -> Codec.isMarked(bytes) ? Codec.decode(bytes, Message.class) : null;

    private final Topology topology = new Topology();
    private final Cluster cluster;

    private Wiring(Cluster cluster) {
        this.cluster = cluster;
    }

    public static Topology of(
            Config config,
            Cluster cluster,
            Layout layout,
            RecordWriter writer,
            Observer observer,
            Supplier<RandomGenerator> randomness) {
        var wiring = new Wiring(cluster);
        wiring.flow(config, layout, writer, observer, randomness);
        return wiring.topology;
    }

    static Topology of(Source source, Config config, Cluster cluster, Layout layout) {
        var wiring = new Wiring(cluster);
        wiring.intake(source.topic(), source.name(), config, layout);
        return wiring.topology;
    }

    /** The topics that Streams keeps the stores in, and what it creates them with. */
    public static Map<String, Map<String, String>> changelogs(String applicationId, int recordBytes) {
        Map<String, Map<String, String>> changelogs = new TreeMap<>();
        for (String store : List.of(STORE, HUB_STORE)) {
            changelogs.put(applicationId + "-" + store + "-changelog", logging(store, recordBytes));
        }
        return changelogs;
    }

    /** Small segments are compacted sooner, which keeps a restore short. */
    private static Map<String, String> logging(String store, int recordBytes) {
        boolean hubs = store.equals(HUB_STORE);
        return new TreeMap<>(Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT,
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(hubs ? 4 << 20 : recordBytes),
                TopicConfig.SEGMENT_BYTES_CONFIG,
                        String.valueOf(hubs ? 8 << 20 : Math.max(64 << 20, 2 * recordBytes))));
    }

    /** The sub-topology that is added first has the number 0, which names its state on disk. */
    private void flow(
            Config config,
            Layout layout,
            RecordWriter writer,
            Observer observer,
            Supplier<RandomGenerator> randomness) {
        List<String> parents = new ArrayList<>();
        for (Topic topic : FLOW_INPUTS) {
            parents.add(source(
                    cluster.name(topic),
                    topic == Topic.ACCEPTED ? ALWAYS_LAST : AS_WRITTEN,
                    new StringDeserializer(),
                    MESSAGES));
        }
        intake(cluster.name(Topic.REQUESTS), null, config, layout);
        if (layout.hasRoomForIntake()) {
            parents.add(INTAKE);
        }

        Set<HostProcessor> running = ConcurrentHashMap.newKeySet();
        long bytesPerModel = Headroom.ofThisProcess().payloadBytesPerModel();
        // Executors share the partitions out by themselves, so one may have one more than this flow.
        List<Machine<?, ?>> machines =
                Machines.of(config, () -> bytesPerModel / Math.min(layout.partitions(), running.size() + 1));
        topology.addProcessor(
                FLOW,
                () -> new HostProcessor(machines, running, layout, writer, observer, randomness.get()),
                parents.toArray(String[]::new));
        topology.addStateStore(
                Stores.keyValueStoreBuilder(
                                Stores.persistentKeyValueStore(STORE), Serdes.ByteArray(), Serdes.ByteArray())
                        .withLoggingEnabled(logging(STORE, cluster.recordBytes())),
                FLOW);
        topology.addStateStore(
                Stores.keyValueStoreBuilder(
                                Stores.inMemoryKeyValueStore(HUB_STORE), Serdes.ByteArray(), Serdes.ByteArray())
                        .withCachingEnabled()
                        .withLoggingEnabled(logging(HUB_STORE, cluster.recordBytes())),
                FLOW);
        Stream.of(Turn.Hop.values()).forEach(hop -> sink(Outbox.topic(hop), FLOW));
        Stream.of(Turn.Outlet.values()).forEach(outlet -> sink(Outbox.topic(outlet), FLOW));
    }

    private void intake(String topic, @Nullable String source, Config config, Layout layout) {
        var bytes = new ByteArrayDeserializer();
        var reception = new Reception(config);
        topology.addProcessor(
                INTAKE,
                () -> new IntakeProcessor(reception, layout, source),
                source(topic, IntakeProcessor.AFTER_ALL_ELSE, bytes, bytes));

        topology.<String, Message>addSink(
                INTAKE_SINK,
                cluster.name(Topic.ACCEPTED),
                new StringSerializer(),
                (name, message) -> Codec.encode(message),
                Target.byKey(layout),
                INTAKE);
    }

    private String source(String topic, TimestampExtractor order, Deserializer<?> keys, Deserializer<?> values) {
        String name = "from-" + topic;
        topology.addSource(AutoOffsetReset.earliest(), name, order, keys, values, topic);
        return name;
    }

    private void sink(Topic topic, String parent) {
        topology.<Target, byte[]>addSink(
                sinkName(topic),
                cluster.name(topic),
                (name, target) -> target.key(),
                new ByteArraySerializer(),
                Target.PARTITIONER,
                parent);
    }

    static String sinkName(Topic topic) {
        return "to-" + topic.label();
    }
}
