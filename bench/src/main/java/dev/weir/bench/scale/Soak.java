package dev.weir.bench.scale;

import com.google.common.primitives.Bytes;
import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Trial;
import dev.weir.client.Cluster;
import dev.weir.client.Tail;
import dev.weir.policy.host.Codec;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.run.RunState;
import dev.weir.simulator.Response;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A steady load with provider faults for a long time. The end must be like the start, and leave only the ids behind. */
public final class Soak {
    private static final int PER_SECOND = 1_000;
    private static final double NOISE = 1.25;
    private static final String CHANGELOG = "weir-actors-changelog";

    private record Quarter(double medianMs, double cpuMsPerRequest) {}

    private Soak() {}

    public static List<Finding> run(Path jar, Duration length) throws IOException {
        try (var trial = new Trial(jar, Echo.setup(Plain.TASK, "", "retry: {max_attempts: 5}"), 1)) {
            Plain.warmUp(trial);
            // A 429 would slow the model down on purpose.
            var random = new Random(1);
            trial.play(Plain.TASK, (call, right) -> random.nextInt(100) == 0 ? Response.serverError() : right);

            var meters = new Meters(trial.fleet().process(0));
            List<Quarter> quarters = Stream.generate(() -> quarter(trial, meters, length.dividedBy(4)))
                    .limit(4)
                    .toList();
            Quarter first = quarters.getFirst();
            Quarter last = quarters.get(3);
            long megabytes = meters.peakMegabytes();
            return trial.conclude(evidence -> List.of(
                    Finding.of(
                            "the last quarter is no slower than the first",
                            last.medianMs <= NOISE * first.medianMs
                                    && last.cpuMsPerRequest <= NOISE * first.cpuMsPerRequest,
                            "median %.0f, then %.0f ms; CPU %.2f, then %.2f ms a request; at most %,d MB",
                            first.medianMs,
                            last.medianMs,
                            first.cpuMsPerRequest,
                            last.cpuMsPerRequest,
                            megabytes),
                    leftovers(trial.testbed().cluster(), evidence.requests().size())));
        }
    }

    private static Quarter quarter(Trial trial, Meters meters, Duration length) {
        Duration before = meters.cpu();
        Batch batch = trial.testbed().load().stream(Plain.REQUESTS, PER_SECOND, length)
                .awaitAnswers();
        return new Quarter(
                batch.latencyMs(0.5), (double) meters.cpu().minus(before).toMillis() / batch.size());
    }

    /** Replays the store's changelog. A finished request has its state and a timer, and each machine some few keys. */
    private static Finding leftovers(Cluster cluster, int requests) {
        Wait.pass(Duration.ofSeconds(5));
        Map<ByteBuffer, Boolean> isFinished = new HashMap<>();
        try (Tail tail = Tail.fromStart(cluster, CHANGELOG)) {
            tail.drain(record -> isFinished.compute(
                    ByteBuffer.wrap(Bytes.concat(new byte[] {(byte) record.partition()}, record.key())),
                    (key, before) -> record.value() == null
                            ? null
                            : Codec.isMarked(record.value())
                                    && Codec.decode(record.value(), Stored.class) instanceof RunState.Finished));
        }
        long finished =
                isFinished.values().stream().filter(Boolean::booleanValue).count();
        long others = isFinished.size() - 2 * finished;
        return Finding.of(
                "the state holds only the ids and their timers",
                finished == requests && others < 100,
                "%,d ids of %,d requests, and %,d other keys",
                finished,
                requests,
                others);
    }
}
