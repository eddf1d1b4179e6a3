package dev.weir.bench.scale;

import dev.weir.bench.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the operating system counts for a process. Memory is read from Linux's {@code /proc}. */
record Meters(Process process) {
    Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** The share of one core that it uses during a wait. */
    double coreShare(Duration wait) {
        Duration before = cpu();
        Wait.pass(wait);
        return (double) cpu().minus(before).toMillis() / wait.toMillis();
    }

    /** The most that it has held: the heap, RocksDB and all else. */
    long peakMegabytes() throws IOException {
        Matcher peak = Pattern.compile("VmHWM:\\s*(\\d+)")
                .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
        return Long.parseLong(peak.results().findFirst().orElseThrow().group(1)) >> 10;
    }
}
