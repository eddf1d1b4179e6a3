package dev.weir.bench.speed;

import dev.weir.bench.harness.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Holds Weir's scores against its targets. A target is left out unless both sides of it ran. */
final class Targets {
    /** Weir's requests a second must be at least {@code ratio} times the peer's at its best setting. */
    private record Rate(Measure measure, Contender peer, double ratio, String text) {}

    /** Weir's median must be under {@code ratio} times Temporal's. */
    private record Median(double ratio, String text) {}

    private static final List<Rate> RATES = List.of(
            new Rate(Measure.INSTANT, Contender.DBOS, 6, "6x DBOS"),
            new Rate(Measure.INSTANT, Contender.DBOS, 3, "never below 3x DBOS"),
            new Rate(Measure.INSTANT, Contender.BARE, 0.4, "40% of the bare loop"),
            new Rate(Measure.SLOW, Contender.PARALLEL, 2, "2x Parallel Consumer"),
            new Rate(Measure.SLOW, Contender.PARALLEL, 1, "never below Parallel Consumer"));
    private static final List<Median> MEDIANS =
            List.of(new Median(0.5, "median half of Temporal's"), new Median(1, "median never above Temporal's"));
    private static final double P99_PER_MEDIAN = 2.5;

    private final List<Score> scores;

    Targets(List<Score> scores) {
        this.scores = scores;
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        RATES.forEach(target -> judge(target).ifPresent(findings::add));
        MEDIANS.forEach(target -> judge(target).ifPresent(findings::add));
        judgeTail().ifPresent(findings::add);
        return findings;
    }

    private Optional<Finding> judge(Rate target) {
        return compare(target.measure(), target.peer(), (weir, peer) -> {
            double ours = weir.figures().perSecond();
            double theirs = peer.figures().perSecond();
            return Finding.of(
                    target.text(),
                    ours >= target.ratio() * theirs,
                    "%.2fx: %,.0f/s against %,.0f/s (%s)",
                    ours / theirs,
                    ours,
                    theirs,
                    peer.trial().entrant().setting());
        });
    }

    private Optional<Finding> judge(Median target) {
        return compare(Measure.LATENCY, Contender.TEMPORAL, (weir, peer) -> {
            double ours = weir.latency().medianMs();
            double theirs = peer.latency().medianMs();
            return Finding.of(
                    target.text(),
                    ours < target.ratio() * theirs,
                    "%.2fx: %.1f ms against %.1f ms at %.0f/s",
                    ours / theirs,
                    ours,
                    theirs,
                    peer.figures().perSecond());
        });
    }

    private Optional<Finding> judgeTail() {
        return best(Measure.LATENCY, Contender.WEIR).map(weir -> {
            double ratio = weir.latency().p99Ms() / weir.latency().medianMs();
            return Finding.of("p99 within " + P99_PER_MEDIAN + "x the median", ratio <= P99_PER_MEDIAN, "%.2fx", ratio)
                    .during(Measure.LATENCY.label());
        });
    }

    private Optional<Finding> compare(Measure measure, Contender peer, BiFunction<Score, Score, Finding> judge) {
        return best(measure, Contender.WEIR)
                .flatMap(weir -> best(measure, peer).map(other -> judge.apply(weir, other)))
                .map(finding -> finding.during(measure.label()));
    }

    private Optional<Score> best(Measure measure, Contender contender) {
        return scores.stream()
                .filter(score -> score.trial().measure() == measure
                        && score.trial().entrant().contender() == contender)
                .max(Comparator.comparingDouble(score -> measure == Measure.LATENCY
                        ? -score.latency().medianMs()
                        : score.figures().perSecond()));
    }
}
