package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Reading;
import dev.weir.app.runtime.Closer;
import dev.weir.app.runtime.Connection;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.app.runtime.LogFile;
import dev.weir.policy.config.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A command's stay at a pipeline, beside its instances or after them. */
final class Visit implements AutoCloseable {
    private final Closer closer;
    private final Connection connection;
    private final Operations operations;
    private final @Nullable Instance own;
    private final boolean isRunning;

    private Visit(Closer closer, Config config, Connection connection, Reading reading, @Nullable Instance own) {
        this.own = own;
        this.closer = closer;
        this.connection = connection;
        this.operations = closer.add(new Operations(config, connection, reading));
        this.isRunning = own != null || !connection.instances().isEmpty();
    }

    static Visit to(Config config, Path dataDir, Consumer<String> notices) {
        var closer = new Closer();
        return closer.unlessItFails(() -> {
            Connection connection = closer.add(Connection.visiting(config, dataDir));
            return new Visit(
                    closer, config, connection, Reading.patient(config.ledger(), connection, dataDir, notices), null);
        });
    }

    /** Where nothing runs on the embedded broker, this starts an instance that calls no model, so that a decision takes effect. */
    static Visit deciding(Config config, Path dataDir, Consumer<String> notices, CompletableFuture<?> stop) {
        Optional<DataDir> free = config.kafka().bootstrapServers() == null && Files.exists(dataDir)
                ? DataDir.tryClaim(dataDir)
                : Optional.empty();
        if (free.isEmpty()) {
            return to(config, dataDir, notices);
        }
        var closer = new Closer();
        return closer.unlessItFails(() -> {
            DataDir data = closer.add(free.get());
            LogFile.open(data.resolve("weir.log"));
            Instance instance = closer.add(new Instance(config, data, 0, notices, stop));
            CompletableFuture<CannotRun> failure = instance.failure();
            instance.callOnlyFor(Set.of());
            CompletableFuture.anyOf(instance.start(), failure, stop).join();
            if (failure.isDone() || stop.isDone()) {
                throw failure.getNow(new CannotRun("Stopped."));
            }
            return new Visit(
                    closer,
                    config,
                    instance.connection(),
                    Reading.patient(config.ledger(), instance.connection(), dataDir, notices),
                    instance);
        });
    }

    /** Returns false if the instances are other processes', and so work every request. */
    boolean workOnly(String runKey) {
        if (own != null) {
            own.callOnlyFor(Set.of(runKey));
        }
        return own != null;
    }

    Connection connection() {
        return connection;
    }

    Operations operations() {
        return operations;
    }

    boolean isRunning() {
        return isRunning;
    }

    /** How long to wait for the answer to a command. */
    Duration patience() {
        return isRunning ? Operations.PATIENCE : Duration.ZERO;
    }

    @Override
    public void close() {
        closer.close();
    }
}
