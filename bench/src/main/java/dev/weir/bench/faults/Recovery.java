package dev.weir.bench.faults;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Fleet;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Trial;
import dev.weir.simulator.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How soon work goes on after kill -9, while calls are running that would take an hour to time out. */
public final class Recovery {
    private static final String STUCK = "stuck";
    private static final String QUICK = "quick";
    private static final Setup SETUP = Echo.setup(STUCK, "timeout: 1h", "").and(Echo.setup(QUICK, "", ""));
    private static final int RUNNING = 500;
    private static final Pattern RESTORED = Pattern.compile("Restored ([\\d]+) records of state in (\\d+) ms");

    private Recovery() {}

    /** The state holds {@code finished} requests. A {@code survivor} takes over, or else the one instance starts again. */
    public static List<Finding> run(Path jar, int finished, boolean survivor) throws IOException {
        try (var trial = new Trial(jar, SETUP, 1)) {
            Fleet fleet = trial.fleet();
            trial.play(QUICK, Conduct.INSTANT);
            trial.flood(() -> trial.send(Requests.of(QUICK), finished).awaitAnswers());
            trial.play(STUCK, Conduct.always(Response.hang()));
            trial.send(Requests.of(STUCK), RUNNING);
            trial.awaitCalls(STUCK, RUNNING);
            trial.play(STUCK, Conduct.INSTANT);
            if (survivor) {
                trial.deploy("Starting a second instance", () -> {
                    fleet.start(1);
                    fleet.awaitReady(1);
                });
            }
            int heir = survivor ? 1 : 0;
            int logged = fleet.log(heir).length();
            long killedAt = System.currentTimeMillis();
            trial.blow("Killing the instance that has the calls", () -> {
                fleet.kill(0);
                if (!survivor) {
                    fleet.start(0);
                }
            });
            Batch fresh = trial.send(Requests.of(QUICK), 100).awaitAnswers();
            trial.awaitCalls(STUCK, 2 * RUNNING);
            List<MatchResult> restores = RESTORED.matcher(fleet.log(heir).substring(logged))
                    .results()
                    .toList();
            return trial.conclude(evidence -> List.of(
                    inTime(
                            "work resumes",
                            fresh.drainedAt().map(Instant::toEpochMilli).orElse(Long.MAX_VALUE) - killedAt),
                    inTime(
                            "lost calls are retried",
                            evidence.callsTo(STUCK).get(2 * RUNNING - 1).at() - killedAt),
                    restoring(restores)));
        }
    }

    private static Finding inTime(String what, long ms) {
        return Finding.of(what + " within 30 s", ms <= Trial.RECOVERY.toMillis(), "%.1f s", ms / 1e3);
    }

    /** Partitions are restored side by side, so the longest is the time that it took. */
    private static Finding restoring(List<MatchResult> restores) {
        long records = restores.stream()
                .mapToLong(line -> Long.parseLong(line.group(1)))
                .sum();
        long ms = restores.stream()
                .mapToLong(line -> Long.parseLong(line.group(2)))
                .max()
                .orElse(0);
        return Finding.of(
                "the log tells what restoring state took of that",
                !restores.isEmpty(),
                "%.1f s for %,d records",
                ms / 1e3,
                records);
    }
}
