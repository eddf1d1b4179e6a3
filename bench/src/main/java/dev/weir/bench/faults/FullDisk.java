package dev.weir.bench.faults;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Fleet;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Shell;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** An instance's disk fills up under load. It needs the right to mount a small file system. */
public final class FullDisk {
    private static final String TASK = "fills";

    private FullDisk() {}

    public static List<Finding> run(Path jar) throws IOException {
        try (var trial = new Trial(jar, Echo.setup(TASK, "limits: {concurrency: 100}", ""), 1)) {
            Fleet fleet = trial.fleet();
            trial.play(TASK, Conduct.INSTANT.taking(Duration.ofSeconds(2)));
            var status = new AtomicInteger();
            trial.blow("Filling the disk, then making room", () -> {
                fleet.stop(0);
                Shell.run(
                        "mount",
                        "-t",
                        "tmpfs",
                        "-o",
                        "size=24m",
                        "tmpfs",
                        fleet.dataDir(0).toString());
                try {
                    fleet.start(0);
                    fleet.awaitBalance();
                    trial.send(Requests.of(TASK).sized(100_000), 2_000);
                    status.set(fleet.awaitExit(0));
                } finally {
                    fleet.kill(0);
                    Shell.run("umount", fleet.dataDir(0).toString());
                }
                trial.play(TASK, Conduct.INSTANT);
                fleet.start(0);
                fleet.awaitBalance();
            });
            String said = fleet.output(0)
                    .lines()
                    .filter(line -> line.contains("No space left"))
                    .findFirst()
                    .orElse("");
            return trial.conclude(evidence -> List.of(Finding.of(
                    "the instance exits with 2 and names the cause",
                    status.get() == 2 && !said.isEmpty(),
                    "%d: %s",
                    status.get(),
                    said)));
        }
    }
}
