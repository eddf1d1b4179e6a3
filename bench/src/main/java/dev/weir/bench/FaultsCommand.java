package dev.weir.bench;

import dev.weir.bench.faults.BrokerAway;
import dev.weir.bench.faults.Chaos;
import dev.weir.bench.faults.FullDisk;
import dev.weir.bench.faults.Hostile;
import dev.weir.bench.faults.Reconfigured;
import dev.weir.bench.faults.Recovery;
import dev.weir.bench.faults.Rolling;
import dev.weir.bench.harness.Finding;
import dev.weir.model.Labelled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "faults", description = "Break a fleet under load, and check what Weir promises.")
final class FaultsCommand extends DrillCommand<FaultsCommand.Drill> {
    @Parameters(paramLabel = "DRILL", description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    List<Drill> drills = List.of(Drill.values());

    @Option(names = "--seed", description = "Picks the provider's faults, the blows and their victims (default: 1).")
    long seed = 1;

    @Option(
            names = "--requests",
            description = "For chaos, and the size of the state for takeover and restart (default: 50000).")
    int requests = 50_000;

    @Option(names = "--kills", description = "For chaos (default: 20).")
    int kills = 20;

    enum Drill implements Labelled {
        CHAOS,
        ROLLING,
        TAKEOVER,
        RESTART,
        RECONFIGURED,
        PROVIDERS,
        RECORDS,
        CHECKS,
        BROKER,
        DISK
    }

    @Override
    List<Drill> drills() {
        return drills;
    }

    @Override
    List<Finding> run(Drill drill, Path weir) throws IOException {
        return switch (drill) {
            case CHAOS -> Chaos.run(weir, seed, requests, kills);
            case ROLLING -> Rolling.run(weir);
            case TAKEOVER -> Recovery.run(weir, requests, true);
            case RESTART -> Recovery.run(weir, requests, false);
            case RECONFIGURED -> Reconfigured.run(weir);
            case PROVIDERS -> Hostile.providers(weir);
            case RECORDS -> Hostile.records(weir);
            case CHECKS -> Hostile.checks(weir);
            case BROKER -> BrokerAway.run(weir);
            case DISK -> FullDisk.run(weir);
        };
    }
}
