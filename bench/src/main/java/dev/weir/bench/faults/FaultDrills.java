package dev.weir.bench.faults;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Fleet;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Each drill has a broker and a fleet of its own, and ends by checking every promise. */
public final class FaultDrills {
    private static final Requests REQUESTS = Requests.of(Workload.TASK).sized(200);
    private static final Duration PAST_THE_SESSION = Duration.ofSeconds(20);

    private FaultDrills() {}

    /** Mixed provider faults, kills at random times, a broker restart, a frozen instance and a deleted state folder. */
    public static List<Finding> chaos(Path jar, long seed, int requests, int kills) throws IOException {
        var random = new SplittableRandom(seed);
        var workload = new Workload(Duration.ofMillis(500), random.split());
        try (var testbed = new Testbed(jar, Workload.SETUP, 2, Set.of(Topic.RESULTS))) {
            testbed.provider().play(Workload.TASK, workload);
            Fleet fleet = testbed.fleet();
            int rounds = kills + 2;
            List<Batch> batches = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                // Each blow lands on fresh work, and only once that work has begun.
                int before = workload.calls().size();
                batches.add(testbed.load().burst(REQUESTS, requests / rounds + (round < requests % rounds ? 1 : 0)));
                Wait.until("calls to go on", () -> workload.calls().size() > before + requests / rounds / 4);
                Wait.pass(Duration.ofMillis(random.nextInt(1_000)));
                int victim = random.nextInt(2);
                if (round == rounds / 3) {
                    System.err.println("Restarting the broker.");
                    testbed.restartBroker();
                } else if (round == 2 * rounds / 3) {
                    System.err.println("Freezing instance " + victim + ".");
                    fleet.freeze(victim, PAST_THE_SESSION);
                } else {
                    System.err.println("Killing instance " + victim + ".");
                    fleet.kill(victim);
                    if (round == rounds - 1) {
                        fleet.deleteState(victim);
                    }
                    fleet.start(victim);
                }
            }
            Evidence evidence = gather(testbed, workload, batches);
            long lost = evidence.attempts(Outcome.LOST);
            return findings(
                    testbed, evidence, Finding.of("the kills caught calls in flight", lost > 0, "%,d lost", lost));
        }
    }

    /** One instance, then three, each restarted in turn, then one again, all under calls that take 20 s. */
    public static List<Finding> rolling(Path jar) throws IOException {
        var workload = new Workload(Duration.ofSeconds(20), null);
        try (var testbed = new Testbed(jar, Workload.SETUP, 1, Set.of(Topic.RESULTS))) {
            testbed.provider().play(Workload.TASK, workload);
            Fleet fleet = testbed.fleet();
            var done = new AtomicBoolean();
            CompletableFuture<List<Batch>> load = CompletableFuture.supplyAsync(() -> {
                List<Batch> batches = new ArrayList<>();
                while (!done.get()) {
                    batches.add(testbed.load().stream(REQUESTS, 20, Duration.ofSeconds(2)));
                }
                return batches;
            });
            try {
                fleet.start(1);
                fleet.start(2);
                fleet.awaitBalance();
                for (int instance = 0; instance < 3; instance++) {
                    System.err.println("Restarting instance " + instance + ".");
                    fleet.stop(instance);
                    fleet.start(instance);
                    fleet.awaitBalance();
                }
                fleet.stop(0);
                fleet.stop(1);
            } finally {
                done.set(true);
            }
            Evidence evidence = gather(testbed, workload, load.join());
            long calls = evidence.calls().values().stream()
                    .mapToLong(Integer::longValue)
                    .sum();
            int requests = evidence.requests().size();
            return findings(
                    testbed,
                    evidence,
                    Finding.of(
                            "no call is repeated", calls == requests, "%,d calls for %,d requests", calls, requests));
        }
    }

    private static Evidence gather(Testbed testbed, Workload workload, List<Batch> batches) {
        Wait.inTime(() -> batches.stream().allMatch(Batch::isDone));
        testbed.fleet().requireAlive();
        List<Result> results = new ArrayList<>();
        try (Tail tail = Tail.fromStart(testbed.cluster(), Topic.RESULTS)) {
            tail.drain(record -> results.add(Json.read(record.value(), Result.class)));
        }
        return new Evidence(testbed.collector().requestIds(), results, workload.calls());
    }

    private static List<Finding> findings(Testbed testbed, Evidence evidence, Finding own) {
        List<Finding> findings = Stream.concat(
                        Stream.of(Promise.values()).map(promise -> promise.check(evidence)), Stream.of(own))
                .toList();
        if (!findings.stream().allMatch(Finding::passed)) {
            System.err.println("The logs and topics are kept in " + testbed.keepFiles());
        }
        return findings;
    }
}
