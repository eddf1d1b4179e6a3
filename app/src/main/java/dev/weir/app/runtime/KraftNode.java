package dev.weir.app.runtime;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A controller and its one broker, started as Kafka's own server would but for a wait between the two.
 *
 * <p>A broker that starts before its former self is fenced coordinates transactions at once, and then finds every
 * partition without a leader. Kafka takes those for deleted and writes them no markers, so a transaction that was open
 * at the last stop would block every committed reader for good.
 */
final class KraftNode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KraftNode.class);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Closer closer = new Closer();

    KraftNode(KafkaConfig config, ServerSocketFactory sockets) {
        var stored = KafkaRaftServer.initializeLogDirs(config, LOG, "");
        var shared = new SharedServer(
                config,
                stored._1(),
                Time.SYSTEM,
                Server.initializeMetrics(
                        config, Time.SYSTEM, stored._1().clusterId().orElseThrow()),
                CompletableFuture.completedFuture(
                        QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
                List.of(),
                new StandardFaultHandlerFactory(),
                sockets);
        var controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
        var broker = new BrokerServer(shared);
        try {
            controller.startup();
            closer.add(controller::shutdown);
            awaitFencing(controller.metadataCache(), config.nodeId());
            broker.startup();
            closer.add(broker::shutdown);
        } catch (RuntimeException e) {
            closer.close();
            throw e;
        }
    }

    @Override
    public void close() {
        closer.close();
    }

    private static void awaitFencing(KRaftMetadataCache metadata, int broker) {
        Stopwatch waited = Stopwatch.createStarted();
        while (metadata.getImage().isEmpty() || metadata.hasAliveBroker(broker)) {
            if (waited.elapsed().compareTo(PATIENCE) > 0) {
                throw new IllegalStateException("its controller has not read its log");
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
        }
    }
}
