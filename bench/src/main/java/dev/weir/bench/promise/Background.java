package dev.weir.bench.promise;

import com.google.common.collect.Range;
import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The traffic beside every drill, on which the last two promises are judged: bystanders on a healthy model, a backlog on
 * a limited one, and requests that wait for a sick one.
 */
final class Background {
    static final String HEALTHY = "healthy";
    static final String LIMITED = "limited";
    static final String SICK = "sick";
    static final int CALLS_PER_SECOND = 5;
    static final Duration PROBE_EVERY = Duration.ofSeconds(3);
    static final Setup SETUP = Echo.setup(HEALTHY, "", "")
            .and(Echo.setup(LIMITED, "limits: {requests_per_minute: " + 60 * CALLS_PER_SECOND + "}", ""))
            .and(Echo.setup(
                    SICK, "circuit: {probe_after: %1$ds, reopen_for: %1$ds}".formatted(PROBE_EVERY.toSeconds()), ""));

    private static final int WAITING_FOR_THE_SICK = 8;

    private final Trial trial;
    private final List<Batch> bystanders = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> sending;
    private final long openedAt;
    private volatile boolean stopped;

    Background(Trial trial) {
        this.trial = trial;
        trial.play(HEALTHY, Conduct.INSTANT);
        trial.play(LIMITED, Conduct.INSTANT);
        trial.play(SICK, Conduct.DOWN);
        // The first calls of a process load its classes, which is no fault of a neighbour's.
        trial.send(Requests.of(HEALTHY), 20).awaitAnswers();
        trial.send(Requests.of(SICK), WAITING_FOR_THE_SICK);
        this.openedAt = trial.testbed().collector().awaitOpening(SICK).toEpochMilli();
        this.sending = CompletableFuture.runAsync(this::send, work -> new Thread(work, "background").start());
    }

    /** Heals the sick model, and gives the time in which it should have had only probes. */
    Range<Long> stop() {
        stopped = true;
        sending.join();
        // A short drill may not have seen a probe yet.
        trial.awaitCalls(SICK, trial.callsTo(SICK) + 1);
        // Calls that were on their way when the circuit opened are no probes.
        long settled = openedAt + PROBE_EVERY.toMillis() / 2;
        Range<Long> outage = Range.closedOpen(settled, Math.max(settled, System.currentTimeMillis()));
        trial.play(SICK, Conduct.INSTANT);
        return outage;
    }

    void abandon() {
        stopped = true;
    }

    List<Range<Long>> bystanders() {
        return bystanders.stream()
                .flatMap(batch -> batch.answers().stream())
                .map(answer -> Range.closed(
                        answer.at().minus(answer.latency()).toEpochMilli(),
                        answer.at().toEpochMilli()))
                .toList();
    }

    private void send() {
        List<Batch> backlog = new ArrayList<>();
        while (!stopped) {
            backlog.removeIf(Batch::isDone);
            while (backlog.size() < 2) {
                backlog.add(trial.send(Requests.of(LIMITED), 2 * CALLS_PER_SECOND));
            }
            bystanders.add(trial.send(Requests.of(HEALTHY), 2));
            Wait.pass(Duration.ofMillis(500));
        }
    }
}
