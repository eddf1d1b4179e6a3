package dev.weir.bench;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Exits with 0 if every target was met, 1 if one was missed, and 2 if it could not run. */
@Command(
        name = "weir-bench",
        description = "Drills and benchmarks on a real broker, real Weir processes and the simulator.",
        subcommands = {
            GateCommand.class,
            ScaleCommand.class,
            FaultsCommand.class,
            SpeedCommand.class,
            WaysCommand.class,
            AgentsCommand.class,
            LedgerCommand.class
        })
public final class Bench {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExitCodeExceptionMapper(fault -> 2)
                .execute(args));
    }
}
