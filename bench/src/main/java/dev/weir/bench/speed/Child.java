package dev.weir.bench.speed;

import dev.weir.bench.harness.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A process that ends when it is closed, or else when the benchmark does. */
final class Child implements AutoCloseable {
    private static final long GRACE_SECONDS = 10;

    private final Process process;
    private final Path output;

    Child(Process process, Path output) {
        this.process = process;
        this.output = output;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Appends all that the program prints to {@code output}. */
    static Child start(ProcessBuilder program, Path output) throws IOException {
        program.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()));
        return new Child(program.start(), output);
    }

    void awaitSuccess() {
        if (process.onExit().join().exitValue() != 0) {
            throw exited();
        }
    }

    /** Stops the process if the condition does not come true. */
    Child awaitReady(BooleanSupplier ready) {
        try {
            Wait.until("the server that writes " + output, () -> {
                requireAlive();
                return ready.getAsBoolean();
            });
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw exited();
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, GRACE_SECONDS, TimeUnit.SECONDS)
                .join();
        process.destroyForcibly().onExit().join();
    }

    private IllegalStateException exited() {
        return new IllegalStateException("a process exited with " + process.exitValue() + "; see " + output);
    }
}
