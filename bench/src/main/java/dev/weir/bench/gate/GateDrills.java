package dev.weir.bench.gate;

import dev.weir.bench.gate.Drill.Verdict;
import dev.weir.bench.gate.MinuteLimit.Kind;
import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.client.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The drills of the gate, and the order in which they run on one fleet. */
public final class GateDrills {
    private static final String WARM_UP = "warm-up";

    /** These take minutes and little CPU, so they run at the same time. */
    private static final List<Drill> LIGHT = List.of(
            new MinuteLimit("limit-requests", Kind.CONFIGURED_REQUESTS, 1_200),
            new MinuteLimit("limit-tokens", Kind.CONFIGURED_TOKENS, 600),
            new ShiftingLimit("unknown-headers", true),
            new ShiftingLimit("unknown-silent", false),
            new MinuteLimit("unknown-minute", Kind.STATED_IN_HEADERS, 600),
            new Parked(64, 10, 4));

    /** These run one at a time. Fairness is last, since it leaves its backlog behind. */
    private static final List<Drill> HEAVY = List.of(
            new Outage("outage"),
            new Failover("fallback", false),
            new Failover("degrade", true),
            new Parked(5_000, 200, 16),
            new Flaky("flaky"),
            new LastDollar("budget"),
            new Fairness("fairness"));

    private GateDrills() {}

    public static List<String> names() {
        return Stream.concat(LIGHT.stream(), HEAVY.stream()).map(Drill::name).toList();
    }

    /** Tells of its progress on the standard error stream. */
    public static Report run(List<String> names, Path jar) throws IOException {
        List<Drill> light =
                LIGHT.stream().filter(drill -> names.contains(drill.name())).toList();
        List<Drill> heavy =
                HEAVY.stream().filter(drill -> names.contains(drill.name())).toList();
        Setup setup = Stream.concat(light.stream(), heavy.stream())
                .map(Drill::setup)
                .reduce(Models.alone(WARM_UP, ""), Setup::and);

        System.err.println("Starting a broker and two instances.");
        try (var testbed = new Testbed(jar, setup, 2, Set.of(Topic.RESULTS, Topic.DLQ, Topic.CIRCUITS, Topic.EVENTS))) {
            System.err.println("Warming up.");
            Batch warmUp = testbed.load().burst(Requests.of(WARM_UP), 4_000);
            Wait.until("the warm-up to end", warmUp::isDone);

            var verdicts = new LinkedHashMap<String, Verdict>();
            var started = new LinkedHashMap<String, CompletableFuture<Verdict>>();
            light.forEach(drill -> started.put(
                    drill.name(),
                    CompletableFuture.supplyAsync(
                            () -> attempt(drill, testbed), work -> new Thread(work, drill.name()).start())));
            started.forEach((name, verdict) -> verdicts.put(name, verdict.join()));
            heavy.forEach(drill -> verdicts.put(drill.name(), attempt(drill, testbed)));

            var report = new Report(verdicts);
            if (report.failed() > 0) {
                System.err.println("The logs and topics are kept in " + testbed.keepFiles());
            }
            return report;
        }
    }

    /** A drill that breaks off fails, and the others still run. */
    private static Verdict attempt(Drill drill, Testbed testbed) {
        long start = System.nanoTime();
        try {
            testbed.fleet().requireAlive();
            Verdict verdict = drill.run(testbed);
            testbed.fleet().requireAlive();
            return verdict;
        } catch (RuntimeException e) {
            return Verdict.of(new Finding("the drill runs to its end", false, e.toString()));
        } finally {
            System.err.println(drill.name() + " took "
                    + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s.");
        }
    }
}
