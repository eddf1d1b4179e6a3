package dev.weir.bench;

import dev.weir.bench.agents.Approvals;
import dev.weir.bench.agents.Crashes;
import dev.weir.bench.agents.LongSession;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.speed.AgentSpeed;
import dev.weir.model.Labelled;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "agents",
        description = "Drill agents through kills, pending approvals and a long session, and time them beside DBOS.")
final class AgentsCommand extends DrillCommand<AgentsCommand.Drill> {
    @Parameters(paramLabel = "DRILL", description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    List<Drill> drills = List.of(Drill.values());

    @Option(names = "--seed", description = "For faults: picks the kills' moments and victims (default: 1).")
    long seed = 1;

    @Option(names = "--agents", description = "For faults (default: 1000).")
    int agents = 1_000;

    @Option(names = "--kills", description = "For faults (default: 10).")
    int kills = 10;

    @Option(names = "--pending", description = "For approvals: how many wait (default: 100000).")
    int pending = 100_000;

    @Option(names = "--burst", description = "For approvals: the plain requests in each measure (default: 100000).")
    int burst = 100_000;

    @Option(names = "--turns", description = "For session (default: 1000).")
    int turns = 1_000;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "For speed: the least load before a window (default: 30).")
    int warmUpSeconds = 30;

    @Option(
            names = "--window",
            paramLabel = "SECONDS",
            description = "For speed: the time that is measured (default: 30).")
    int windowSeconds = 30;

    enum Drill implements Labelled {
        FAULTS,
        APPROVALS,
        SESSION,
        SPEED
    }

    @Override
    public Integer call() throws Exception {
        List<String> obstacles = obstacles();
        obstacles.forEach(System.err::println);
        return obstacles.isEmpty() ? super.call() : 2;
    }

    @Override
    List<Drill> drills() {
        return drills;
    }

    @Override
    List<Finding> run(Drill drill, Path weir) throws IOException {
        return switch (drill) {
            case FAULTS -> Crashes.run(weir, seed, agents, kills);
            case APPROVALS -> Approvals.run(weir, pending, burst);
            case SESSION -> LongSession.run(weir, turns);
            case SPEED -> AgentSpeed.run(weir, Duration.ofSeconds(warmUpSeconds), Duration.ofSeconds(windowSeconds));
        };
    }

    private List<String> obstacles() {
        if (kills < 1 || agents < kills) {
            return List.of("There must be at least one kill, and an agent for each.");
        }
        if (turns < LongSession.LEAST_TURNS) {
            return List.of("A session needs at least " + LongSession.LEAST_TURNS + " turns.");
        }
        if (pending < 2 || burst < 1 || warmUpSeconds < 1 || windowSeconds < 1) {
            return List.of("--pending must be at least 2, and --burst, --warm-up and --window at least 1.");
        }
        return drills.contains(Drill.SPEED) ? AgentSpeed.obstacles() : List.of();
    }
}
