package dev.weir.bench.faults;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Evidence;
import dev.weir.bench.promise.Trial;
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A restart after which the tasks and models of waiting requests have other names, or are gone. */
public final class Reconfigured {
    private static final String OPENS = "circuit: {probe_after: 1h}";
    private static final String NEVER_OPENS = "circuit: {failures: 100000}";
    private static final String BACKS_OFF = "retry: {base_delay: 15s, jitter: 0}";
    private static final int EACH = 50;

    private static final Setup BEFORE = Echo.setup("parked-renamed", OPENS, "")
            .and(Echo.setup("parked-removed", OPENS, ""))
            .and(Echo.setup("parked-taskless", OPENS, ""))
            .and(Echo.setup("backoff-renamed", NEVER_OPENS, BACKS_OFF))
            .and(Echo.setup("backoff-removed", NEVER_OPENS, BACKS_OFF))
            .and(Echo.setup("queued-renamed", "limits: {requests_per_minute: 1}", ""));

    /** The model of {@code parked-taskless} stays, and its circuit stays open. */
    private static final Setup AFTER = Setup.EMPTY
            .model("new", "")
            .model("parked-taskless", OPENS)
            .and(Echo.task("another", "parked-taskless", ""))
            .and(Echo.task("parked-renamed", "new", ""))
            .and(Echo.task("backoff-renamed", "new", ""))
            .and(Echo.task("queued-renamed", "new", ""));

    private Reconfigured() {}

    public static List<Finding> run(Path jar) throws IOException {
        try (var trial = new Trial(jar, BEFORE, 1)) {
            trial.play("new", Conduct.INSTANT);
            for (String name : BEFORE.tasks().keySet()) {
                trial.play(name, Conduct.DOWN);
                trial.send(Requests.of(name), EACH);
            }
            Stream.of("parked-renamed", "parked-removed", "parked-taskless")
                    .forEach(trial.testbed().collector()::awaitOpening);
            Stream.of("backoff-renamed", "backoff-removed").forEach(name -> trial.awaitCalls(name, EACH));
            trial.blow("Restarting with another configuration", () -> {
                trial.fleet().stop(0);
                trial.configure(AFTER);
                trial.fleet().start(0);
            });
            return trial.conclude(evidence -> List.of(
                    ending(
                            evidence,
                            true,
                            "a renamed model's requests succeed",
                            result -> result.status() == Result.Status.SUCCESS),
                    ending(
                            evidence,
                            false,
                            "a removed task's requests fail as unknown_task",
                            result -> result.failureReason() == FailureReason.UNKNOWN_TASK)));
        }
    }

    private static Finding ending(Evidence evidence, boolean taskStays, String target, Predicate<Result> expected) {
        List<String> tasks = BEFORE.tasks().keySet().stream()
                .filter(task -> AFTER.tasks().containsKey(task) == taskStays)
                .toList();
        long count = tasks.stream().flatMap(evidence::finalsOf).filter(expected).count();
        return Finding.of(target, count == (long) EACH * tasks.size(), "%d of %d", count, EACH * tasks.size());
    }
}
