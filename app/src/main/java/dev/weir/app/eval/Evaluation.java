package dev.weir.app.eval;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.app.CannotRun;
import dev.weir.app.batch.Progress;
import dev.weir.app.ops.Admission;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Duty;
import dev.weir.app.runtime.Instance;
import dev.weir.policy.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Runs golden cases through a pipeline of their own, in a temporary folder.
 *
 * @param config as {@link ConfigLoader#loadForEval} gives it, with the cases' judges
 * @param timeout for one request
 */
public record Evaluation(
        Config config, int concurrency, Duration timeout, Progress progress, CompletableFuture<?> stop) {
    /** After so many cases in a row that could not be evaluated, the rest would fare no better. */
    private static final int MOST_ERRORS_IN_A_ROW = 20;

    /** The scores are in the order of the cases. */
    public List<Score> run(List<Golden> cases) throws IOException {
        Path folder = Files.createTempDirectory("weir-eval");
        var props = new Props(cases);
        try (DataDir data = DataDir.claim(folder);
                var instance = new Instance(config, data, 0, Duty.staged(props), progress::notice, stop);
                var traffic = new Traffic(config, instance, timeout)) {
            try {
                CompletableFuture.anyOf(instance.start(), instance.failure(), stop)
                        .join();
                return new Round(cases, props, traffic).play();
            } finally {
                instance.callOnlyFor(Set.of());
                progress.clear();
            }
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private final class Round {
        private final List<Golden> cases;
        private final Props props;
        private final Traffic traffic;
        private final Map<String, Score> scores = new HashMap<>();
        /** Each holds the cases of one session, or a case that has none. Its next starts when its last has ended. */
        private final Deque<Queue<Golden>> ready;

        private int errorsInARow;

        Round(List<Golden> cases, Props props, Traffic traffic) {
            this.cases = cases;
            this.props = props;
            this.traffic = traffic;
            Map<Object, Queue<Golden>> lines = new LinkedHashMap<>();
            for (Golden golden : cases) {
                Admission.Admitted request = golden.request();
                Object line = request.sessionId() == null
                        ? golden.name()
                        : Arrays.asList(request.tenantId(), request.sessionId());
                lines.computeIfAbsent(line, first -> new ArrayDeque<>()).add(golden);
            }
            this.ready = new ArrayDeque<>(lines.values());
        }

        List<Score> play() {
            while (scores.size() < cases.size()) {
                if (stop.isDone()) {
                    throw new CannotRun("Stopped.");
                }
                while (!ready.isEmpty() && traffic.inFlight() < concurrency) {
                    start(ready.remove());
                }
                traffic.poll();
            }
            return cases.stream()
                    .map(golden -> requireNonNull(scores.get(golden.name())))
                    .toList();
        }

        private void start(Queue<Golden> line) {
            Golden golden = line.remove();
            traffic.send(golden.request(), seen -> {
                if (!line.isEmpty()) {
                    ready.addFirst(line);
                }
                Score score = Score.of(golden, seen, props.unused(golden), config);
                if (golden.judge() == null || score.verdict() != Score.Verdict.PASSED) {
                    keep(score);
                } else {
                    traffic.send(Rubric.request(golden, seen), verdict -> keep(Rubric.apply(score, verdict)));
                }
            });
        }

        private void keep(Score score) {
            scores.put(score.name(), score);
            progress.count("cases", scores.size(), cases.size(), System.currentTimeMillis());
            errorsInARow = score.verdict() == Score.Verdict.ERROR ? errorsInARow + 1 : 0;
            if (errorsInARow == MOST_ERRORS_IN_A_ROW && scores.size() < cases.size()) {
                throw new CannotRun(
                        "Stopped, as " + errorsInARow + " cases in a row could not be evaluated. In the last, "
                                + Plain.line(score.problems().getFirst()));
            }
        }
    }
}
