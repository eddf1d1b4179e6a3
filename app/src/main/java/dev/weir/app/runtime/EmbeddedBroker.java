package dev.weir.app.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import dev.weir.app.CannotRun;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.network.Selectable;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.ServerSocketFactory;
import org.apache.kafka.server.common.MetadataVersion;

/** A real single-node KRaft broker in this process, on loopback. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String CONTROLLER = "CONTROLLER";

    private final KraftNode server;
    private final int port;

    private EmbeddedBroker(KraftNode server, int port) {
        this.server = server;
        this.port = port;
    }

    /** Port 0 takes a free one. */
    public static EmbeddedBroker start(Path logDir, int wantedPort) {
        var sockets = new Closer();
        try {
            // The broker is handed these, since a port that was let go might be taken before it starts.
            ServerSocketChannel clients = sockets.add(listen(wantedPort));
            ServerSocketChannel controller = sockets.add(listen(0));
            int port = clients.socket().getLocalPort();
            Exit.setHaltProcedure((status, message) -> halt(logDir));
            formatOnce(logDir);
            var config =
                    new KafkaConfig(settings(logDir, port, controller.socket().getLocalPort()), false);
            return new EmbeddedBroker(
                    new KraftNode(
                            config,
                            (listener, address, backlog, buffer) -> listener.equals(CONTROLLER) ? controller : clients),
                    port);
        } catch (Exception e) {
            sockets.close();
            throw e instanceof CannotRun told
                    ? told
                    : CannotRun.of("The embedded broker in " + logDir + " did not start", e);
        }
    }

    public String bootstrapServers() {
        return HOST + ":" + port;
    }

    @Override
    public void close() {
        server.close();
    }

    /** A broker that cannot write ends the whole process, and would do so without a word. */
    private static void halt(Path logDir) {
        System.err.printf(
                Locale.ROOT,
                "%nThe embedded broker had to stop. Its folder %s has %,d MB of space left; weir.log may say more. "
                        + "Weir goes on from where it was when it is started again.%n",
                logDir,
                logDir.toFile().getUsableSpace() >> 20);
        Runtime.getRuntime().halt(2);
    }

    private static ServerSocketChannel listen(int port) {
        try {
            return ServerSocketFactory.INSTANCE.openServerSocket(
                    HOST,
                    new InetSocketAddress(InetAddresses.forString(HOST), port),
                    0,
                    Selectable.USE_DEFAULT_BUFFER_SIZE);
        } catch (IOException | KafkaException e) {
            throw new CannotRun(
                    "The embedded broker cannot listen on port " + port + " ("
                            + Throwables.getRootCause(e).getMessage()
                            + "). Set kafka.embedded_port, or kafka.bootstrap_servers to use a broker that is running.",
                    e);
        }
    }

    private static void formatOnce(Path logDir) throws Exception {
        if (Files.exists(logDir.resolve("meta.properties"))) {
            return;
        }
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(logDir.toString())
                .setMetadataLogDirectory(logDir.toString())
                .setControllerListenerName(CONTROLLER)
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .run();
    }

    private static Map<String, String> settings(Path logDir, int port, int controllerPort) {
        return Map.ofEntries(
                Map.entry("process.roles", "broker,controller"),
                Map.entry("node.id", "1"),
                Map.entry("log.dirs", logDir.toString()),
                Map.entry(
                        "listeners",
                        "PLAINTEXT://%s:%d,%s://%s:%d".formatted(HOST, port, CONTROLLER, HOST, controllerPort)),
                Map.entry("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT," + CONTROLLER + ":PLAINTEXT"),
                Map.entry("controller.listener.names", CONTROLLER),
                Map.entry("controller.quorum.voters", "1@" + HOST + ":" + controllerPort),
                Map.entry("offsets.topic.replication.factor", "1"),
                Map.entry("offsets.topic.num.partitions", "1"),
                Map.entry("transaction.state.log.replication.factor", "1"),
                Map.entry("transaction.state.log.min.isr", "1"),
                Map.entry("transaction.state.log.num.partitions", "1"),
                Map.entry("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000"),
                Map.entry("share.coordinator.state.topic.replication.factor", "1"),
                Map.entry("share.coordinator.state.topic.min.isr", "1"),
                // If offsets expired while the folder lay unused, its requests would be worked again.
                Map.entry("offsets.retention.minutes", String.valueOf(100 * 365 * 24 * 60)),
                // There is no other node or member to wait for.
                Map.entry("group.initial.rebalance.delay.ms", "0"),
                Map.entry("group.coordinator.append.linger.ms", "0"),
                // A transaction that follows the last at once waits this long for its markers.
                Map.entry("add.partitions.to.txn.retry.backoff.ms", "1"),
                Map.entry("controlled.shutdown.enable", "false"),
                // After a restart, the broker waits until its former self's session has ended.
                Map.entry("broker.heartbeat.interval.ms", "250"),
                Map.entry("broker.session.timeout.ms", "3000"),
                Map.entry("num.network.threads", "2"),
                Map.entry("num.io.threads", "4"),
                Map.entry("log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20)),
                Map.entry("log.index.size.max.bytes", String.valueOf(1 << 20)));
    }
}
