package dev.weir.bench.harness;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts Java programs with one size of heap and the options that the launcher gave this one, so that Weir and its peers compare. */
public final class Jvm {
    private Jvm() {}

    /** Appends all that the program prints to {@code output}. {@code BENCH_JAVA_OPTS} adds options, such as a profiler's. */
    public static Process start(Path output, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-Xmx1g");
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:") || option.startsWith("--"))
                .forEach(command::add);
        command.addAll(
                Splitter.on(' ').omitEmptyStrings().splitToList(System.getenv().getOrDefault("BENCH_JAVA_OPTS", "")));
        command.addAll(arguments);
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()))
                .start();
    }
}
