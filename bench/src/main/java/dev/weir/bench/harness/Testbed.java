package dev.weir.bench.harness;

import com.google.common.net.HostAndPort;
import dev.weir.app.runtime.Closer;
import dev.weir.app.runtime.EmbeddedBroker;
import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.Topic;
import dev.weir.policy.config.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/** A broker and a provider in this process, and Weir in others. All listen on loopback. */
public final class Testbed implements AutoCloseable {
    public static final int PARTITIONS = 4;
    private static final String CONFIG = "weir.yaml";

    private final Closer closer = new Closer();
    private final Path folder;
    private final SimulatedProvider provider;
    private final Fleet fleet;
    private final Collector collector;
    private final Load load;
    private final Cluster cluster;
    private EmbeddedBroker broker;
    private boolean keepFiles;

    /** Blocks until every instance owns partitions. {@code watched} are the topics that the collector reads. */
    public Testbed(Path jar, Setup setup, int instances, Set<Topic> watched) throws IOException {
        if (!Files.isRegularFile(jar)) {
            throw new IOException("There is no " + jar);
        }
        folder = Files.createTempDirectory("weir-bench");
        try {
            broker = EmbeddedBroker.start(folder.resolve("broker"), 0);
            closer.add(() -> broker.close());
            cluster = new Cluster(broker.bootstrapServers(), "weir.", Map.of(), Limits.DEFAULT.recordBytes());
            provider = closer.add(new SimulatedProvider());
            configure(setup);
            fleet = closer.add(new Fleet(jar, folder.resolve(CONFIG), cluster));

            for (int instance = 0; instance < instances; instance++) {
                fleet.start(instance);
            }
            if (instances > 0) {
                fleet.awaitBalance();
            } else {
                createTopics();
            }
            collector = closer.add(new Collector(cluster, watched));
            load = closer.add(new Load(cluster, collector));
        } catch (IOException | RuntimeException e) {
            closer.close();
            throw e;
        }
    }

    /** For files that go when the testbed closes. */
    public Path folder() {
        return folder;
    }

    public Cluster cluster() {
        return cluster;
    }

    /** For the instances that start from now on. */
    public void configure(Setup setup) throws IOException {
        Files.writeString(folder.resolve(CONFIG), setup.yaml(cluster.bootstrapServers(), provider.baseUrl()));
    }

    /** Stops the broker, and starts it again when {@code meanwhile} has run. */
    public void withoutBroker(Runnable meanwhile) {
        broker.close();
        meanwhile.run();
        broker = EmbeddedBroker.start(
                folder.resolve("broker"),
                HostAndPort.fromString(cluster.bootstrapServers()).getPort());
    }

    public SimulatedProvider provider() {
        return provider;
    }

    public Fleet fleet() {
        return fleet;
    }

    public Collector collector() {
        return collector;
    }

    public Load load() {
        return load;
    }

    /** Leaves the logs and topics behind when it closes, and tells where. */
    public Path keepFiles() {
        keepFiles = true;
        return folder;
    }

    @Override
    public void close() throws IOException {
        closer.close();
        if (!keepFiles) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** As an instance would, for a testbed that has none. */
    private void createTopics() throws IOException {
        try (Admin admin = cluster.admin()) {
            Layout.provide(cluster, admin, PARTITIONS, null);
        } catch (ExecutionException | InterruptedException e) {
            throw new IOException("The topics could not be made", e);
        }
    }
}
