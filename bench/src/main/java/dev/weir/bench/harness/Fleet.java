package dev.weir.bench.harness;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.client.Cluster;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;

/** Numbered {@code weir serve} processes. A number keeps its data folder from one start to the next. */
public final class Fleet implements AutoCloseable {
    private final Path jar;
    private final Path config;
    private final Admin admin;
    private final Map<Integer, Process> running = new ConcurrentHashMap<>();

    private final Set<String> crashes = ConcurrentHashMap.newKeySet();

    Fleet(Path jar, Path config, Cluster cluster) {
        this.jar = jar;
        this.config = config;
        this.admin = cluster.admin();
        Runtime.getRuntime().addShutdownHook(new Thread(this::killAll));
    }

    public void start(int instance) throws IOException {
        if (running.containsKey(instance)) {
            throw new IllegalStateException("instance " + instance + " is running already");
        }
        List<String> arguments = new ArrayList<>();
        Path warm = jar.resolveSibling("weir.aot");
        if (isOfThisBuild(warm.toFile())) {
            arguments.add("-XX:AOTCache=" + warm);
        }
        arguments.addAll(List.of("-jar", jar.toString(), "serve", "-c", config.toString()));
        arguments.addAll(List.of("--data-dir", dataDir(instance).toString()));
        running.put(instance, Jvm.start(outputFile(instance), arguments));
    }

    /** Sends SIGKILL, and waits for the process to end. */
    public void kill(int instance) {
        end(instance, Process::destroyForcibly);
    }

    /** Sends SIGTERM, and waits for the process to end. */
    public void stop(int instance) {
        end(instance, Process::destroy);
    }

    /** Sends SIGSTOP, and SIGCONT when the time is up. */
    public void freeze(int instance, Duration time) throws IOException {
        signal(instance, "-STOP");
        Wait.pass(time);
        signal(instance, "-CONT");
    }

    public void deleteState(int instance) throws IOException {
        MoreFiles.deleteRecursively(dataDir(instance), RecursiveDeleteOption.ALLOW_INSECURE);
    }

    /** Waits until every instance has a share both of the flow and of the executors' work. */
    public void awaitBalance() {
        Wait.until("every instance to own partitions", () -> {
            requireAlive();
            List<String> names = admin.listGroups().all().toCompletionStage().toCompletableFuture().join().stream()
                    .map(GroupListing::groupId)
                    .toList();
            Collection<ConsumerGroupDescription> groups = admin.describeConsumerGroups(names)
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .values();
            return groups.stream().filter(this::isShared).count() >= 2;
        });
    }

    /** For an instance's first start. It may own no partition yet. */
    public void awaitReady(int instance) {
        Wait.until(
                "instance " + instance + " to be ready", () -> output(instance).contains("Weir is ready"));
    }

    /** Throws if an instance has ended by itself. */
    public void requireAlive() {
        if (!crashes().isEmpty()) {
            throw new IllegalStateException(String.join("; ", crashes()));
        }
    }

    /** The instances that have ended by themselves, and were not expected to. */
    public List<String> crashes() {
        running.forEach((instance, process) -> {
            if (!process.isAlive()) {
                crashes.add("instance " + instance + " exited with " + process.exitValue());
            }
        });
        return List.copyOf(crashes);
    }

    /** Waits for an instance to end by itself, and gives its exit status. */
    public int awaitExit(int instance) {
        Process process = process(instance);
        Wait.until("instance " + instance + " to exit", () -> !process.isAlive());
        running.remove(instance);
        return process.exitValue();
    }

    public Process process(int instance) {
        return requireNonNull(running.get(instance));
    }

    /** All that the instance has printed, through all its starts. */
    public String output(int instance) {
        try {
            return Files.readString(outputFile(instance));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path config() {
        return config;
    }

    public String url(int instance) {
        return output(instance).replaceFirst("(?s).*(http://[\\d.:]+).*", "$1");
    }

    /** Runs a command beside an instance, through the launcher of the jar's checkout. */
    public void command(int instance, String... arguments) {
        try {
            Path printed = Files.createTempFile(config.getParent(), "printed", ".txt");
            List<String> command = new ArrayList<>();
            command.add(jar.resolveSibling("../../weir").normalize().toString());
            command.addAll(List.of(arguments));
            command.addAll(List.of(
                    "-c", config.toString(), "--data-dir", dataDir(instance).toString()));
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(printed.toFile())
                    .start();
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(String.join(" ", arguments) + " failed: "
                        + Ascii.truncate(Files.readString(printed), 2_000, "…"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String log(int instance) throws IOException {
        return Files.readString(dataDir(instance).resolve("weir.log"));
    }

    @Override
    public void close() {
        killAll();
        admin.close(Duration.ZERO);
    }

    /** Some JVMs would run the old code from a warm-up that is older than the jars. */
    private boolean isOfThisBuild(File warm) {
        File[] libraries = requireNonNull(jar.resolveSibling("lib").toFile().listFiles());
        return warm.length() > 0
                && Stream.concat(Stream.of(jar.toFile()), Stream.of(libraries))
                        .allMatch(file -> file.lastModified() <= warm.lastModified());
    }

    private boolean isShared(ConsumerGroupDescription group) {
        long owners = group.members().stream()
                .filter(member -> !member.assignment().topicPartitions().isEmpty())
                .map(Fleet::instanceOf)
                .distinct()
                .count();
        return group.groupState() == GroupState.STABLE && owners == running.size();
    }

    /** An instance has one executor, but a member of the flow's group for each of its stream threads. */
    private static String instanceOf(MemberDescription member) {
        int thread = member.clientId().indexOf("-StreamThread-");
        return thread < 0 ? member.consumerId() : member.clientId().substring(0, thread);
    }

    private void killAll() {
        running.keySet().forEach(this::kill);
    }

    private void end(int instance, java.util.function.Consumer<Process> signal) {
        Process process = running.get(instance);
        if (process != null) {
            // One that had died already must not pass for one that was ended here.
            var _ = crashes();
            signal.accept(process);
            process.onExit().join();
            running.remove(instance);
        }
    }

    private void signal(int instance, String signal) throws IOException {
        Shell.run("kill", signal, String.valueOf(process(instance).pid()));
    }

    public Path dataDir(int instance) {
        return config.resolveSibling("instance-" + instance);
    }

    private Path outputFile(int instance) {
        return config.resolveSibling("instance-" + instance + ".out");
    }
}
