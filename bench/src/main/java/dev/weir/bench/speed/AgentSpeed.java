package dev.weir.bench.speed;

import dev.weir.bench.harness.Finding;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Agents' steps a second, for Weir and for DBOS, at the settings that they have for single calls. */
public final class AgentSpeed {
    private AgentSpeed() {}

    /** Why it cannot run, in words for the user. Empty if it can. */
    public static List<String> obstacles() {
        return Contender.DBOS.programs().stream()
                .filter(program -> program.find().isEmpty())
                .map(program ->
                        "There is no %s on the PATH. DBOS needs PostgreSQL's server.".formatted(program.label()))
                .toList();
    }

    public static List<Finding> run(Path jar, Duration warmUp, Duration window) throws IOException {
        Trial weir = trial(Contender.WEIR, warmUp, window);
        Trial dbos = trial(Contender.DBOS, warmUp, window);
        // They run in this process, and would be compiled at the first contender's expense.
        System.err.println("  Warming up the broker, the simulator and the tool");
        var _ = Arena.run(new Trial(weir.measure(), weir.entrant(), warmUp, window, Work.AGENT), jar);
        Figures ours = Arena.run(weir, jar);
        System.err.println("  " + describe(weir, ours));
        Figures theirs = Arena.run(dbos, jar);
        double ratio = ours.perSecond() / theirs.perSecond();
        return List.of(Finding.of(
                "steps a second are never below DBOS's",
                ratio >= 1,
                "%.2fx: %s; %s",
                ratio,
                describe(weir, ours),
                describe(dbos, theirs)));
    }

    private static Trial trial(Contender contender, Duration warmUp, Duration window) {
        Entrant entrant = Entrant.of(Measure.INSTANT).stream()
                .filter(each -> each.contender() == contender)
                .findFirst()
                .orElseThrow();
        return new Trial(
                Measure.INSTANT, entrant, warmUp.multipliedBy(entrant.warmUps(Measure.INSTANT)), window, Work.AGENT);
    }

    private static String describe(Trial trial, Figures figures) {
        return String.format(
                Locale.ROOT,
                "%s (%s) %,.0f steps/s, trend %+.0f%%, %.2f CPU ms a step",
                trial.entrant().contender().title(),
                trial.entrant().setting(),
                Research.STEPS * figures.perSecond(),
                100 * figures.trend(),
                figures.cpuMs() / Research.STEPS);
    }
}
