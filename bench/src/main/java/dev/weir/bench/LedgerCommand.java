package dev.weir.bench;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.ledger.Watching;
import dev.weir.model.Labelled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "ledger",
        description =
                "Measure what the ledger, console, metrics and alerts cost, and time every page on a large ledger.")
final class LedgerCommand extends DrillCommand<LedgerCommand.Engine> {
    @Option(
            names = "--burst",
            description = "The requests in each measure; the ledger ends with ten times as many (default: 100000).")
    int burst = 100_000;

    @Option(names = "--postgres", paramLabel = "URL", description = "Keep the ledger in a new schema of this database.")
    @Nullable
    String postgres;

    enum Engine implements Labelled {
        SQLITE,
        POSTGRES
    }

    @Override
    List<Engine> drills() {
        return List.of(postgres == null ? Engine.SQLITE : Engine.POSTGRES);
    }

    @Override
    List<Finding> run(Engine engine, Path weir) throws IOException {
        return Watching.run(weir, burst, postgres);
    }
}
