package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jline.utils.Signals;

/**
 * A command's surroundings.
 *
 * @param columns the width of the terminal that stderr goes to, or 0 if it goes to none
 * @param stopRequests starts to listen for Ctrl-C and SIGTERM; the future completes on the first
 */
public record Terminal(
        InputStream in,
        OutputStream out,
        PrintStream err,
        Map<String, String> env,
        int columns,
        Supplier<CompletableFuture<Void>> stopRequests) {

    private static final int INTERRUPTED = 130;

    static Terminal ofProcess() {
        var err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        // Java cannot tell whether stderr alone is a terminal, so the launcher says.
        int columns = Integer.getInteger("weir.columns", 0);
        return new Terminal(
                System.in, new FileOutputStream(FileDescriptor.out), err, System.getenv(), columns, Terminal::listen);
    }

    void print(String line) throws IOException {
        out.write((line + "\n").getBytes(UTF_8));
    }

    /** The first signal asks for an orderly stop. A second Ctrl-C does not wait for it. */
    private static CompletableFuture<Void> listen() {
        var requested = new CompletableFuture<Void>();
        Signals.register("TERM", () -> requested.complete(null));
        Signals.register("INT", () -> {
            if (!requested.complete(null)) {
                Runtime.getRuntime().halt(INTERRUPTED);
            }
        });
        return requested;
    }
}
