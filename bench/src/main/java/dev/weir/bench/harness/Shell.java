package dev.weir.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** Runs the system's own commands. */
public final class Shell {
    private Shell() {}

    /** Throws, with what the command printed, unless it succeeds. */
    public static void run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed: " + printed.strip());
        }
    }
}
