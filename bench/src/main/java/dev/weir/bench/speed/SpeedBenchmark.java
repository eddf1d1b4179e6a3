package dev.weir.bench.speed;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** The chosen contenders' trials in the chosen measures. */
public final class SpeedBenchmark {
    private final List<Trial> trials;

    public SpeedBenchmark(
            Collection<Measure> measures, Collection<Contender> contenders, Duration warmUp, Duration window) {
        trials = measures.stream()
                .distinct()
                .flatMap(measure -> Entrant.of(measure).stream()
                        .filter(entrant -> contenders.contains(entrant.contender()))
                        .map(entrant ->
                                new Trial(measure, entrant, warmUp.multipliedBy(entrant.warmUps(measure)), window)))
                .toList();
    }

    /** Why it cannot run, in words for the user. Empty if it can. */
    public List<String> obstacles() {
        if (trials.isEmpty()) {
            return List.of("None of these contenders takes part in these measures.");
        }
        return trials.stream()
                .map(trial -> trial.entrant().contender())
                .distinct()
                .flatMap(contender -> contender.programs().stream()
                        .filter(program -> program.find().isEmpty())
                        .map(program -> program.adviceFor(contender)))
                .toList();
    }

    /** Runs one trial at a time, and tells {@code progress} the figures of each as it ends. */
    public SpeedReport run(Path jar, Consumer<String> progress) throws IOException {
        // The broker and the simulator run in this process, and would be compiled at the first contender's expense.
        progress.accept("Warming up the broker and the simulator.");
        var _ = Arena.run(trials.getFirst(), jar);
        List<Score> scores = new ArrayList<>();
        for (Trial trial : trials) {
            var score = new Score(trial, Arena.run(trial, jar));
            scores.add(score);
            progress.accept(scores.size() + "/" + trials.size() + " " + String.join(" | ", score.row()));
        }
        return new SpeedReport(scores);
    }
}
