package dev.weir.bench;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.scale.Growth;
import dev.weir.bench.scale.Idle;
import dev.weir.bench.scale.InFlight;
import dev.weir.bench.scale.Soak;
import dev.weir.bench.scale.Waiting;
import dev.weir.model.Labelled;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "scale",
        description = "Load one instance with 1 GB of heap heavily or for long, and check what Weir promises.")
final class ScaleCommand extends DrillCommand<ScaleCommand.Drill> {
    @Parameters(paramLabel = "DRILL", description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    List<Drill> drills = List.of(Drill.values());

    @Option(names = "--waiting", description = "How many requests wait (default: 1000000).")
    int waiting = 1_000_000;

    @Option(names = "--minutes", description = "The length of the soak (default: 20).")
    int minutes = 20;

    enum Drill implements Labelled {
        INFLIGHT,
        WAITING,
        GROWTH,
        IDLE,
        SOAK
    }

    @Override
    List<Drill> drills() {
        return drills;
    }

    @Override
    List<Finding> run(Drill drill, Path weir) throws IOException {
        return switch (drill) {
            case INFLIGHT -> InFlight.run(weir);
            case WAITING -> Waiting.run(weir, waiting);
            case GROWTH -> Growth.run(weir);
            case IDLE -> Idle.run(weir);
            case SOAK -> Soak.run(weir, Duration.ofMinutes(minutes));
        };
    }
}
