package dev.weir.bench;

import dev.weir.bench.faults.FaultDrills;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Table;
import dev.weir.model.Labelled;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "faults", description = "Kill, freeze and restart a fleet under load, and check what Weir promises.")
final class FaultsCommand implements Callable<Integer> {
    @Mixin
    JarOption jar = new JarOption();

    @Parameters(paramLabel = "NAME", description = "chaos or rolling (default: both).")
    List<Name> names = List.of(Name.values());

    @Option(names = "--seed", description = "Picks the provider's faults and the victims (default: 1).")
    long seed = 1;

    @Option(names = "--requests", description = "For chaos (default: 50000).")
    int requests = 50_000;

    @Option(names = "--kills", description = "For chaos (default: 20).")
    int kills = 20;

    enum Name implements Labelled {
        CHAOS,
        ROLLING
    }

    @Override
    public Integer call() throws Exception {
        List<List<String>> rows = new ArrayList<>();
        int failed = 0;
        for (Name name : names) {
            List<Finding> findings = switch (name) {
                case CHAOS -> FaultDrills.chaos(jar.path(), seed, requests, kills);
                case ROLLING -> FaultDrills.rolling(jar.path());
            };
            for (Finding finding : findings) {
                rows.add(List.of(
                        name.label(), finding.target(), finding.measured(), finding.passed() ? "pass" : "FAIL"));
                failed += finding.passed() ? 0 : 1;
            }
        }
        System.out.println(Table.of(List.of("Drill", "Must show", "Measured", "Verdict"), rows));
        System.out.println((rows.size() - failed) + " passed, " + failed + " failed");
        return failed == 0 ? 0 : 1;
    }
}
