package dev.weir.app.ops;

import static java.util.Objects.requireNonNull;

import dev.weir.ledger.Counts;
import dev.weir.ledger.DeadLetters;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.Period;
import dev.weir.ledger.Selection;
import dev.weir.ledger.Tallies;
import dev.weir.model.CircuitStatus;
import dev.weir.policy.config.Config;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline at a glance.
 *
 * @param periods oldest first, each of {@code periodMs}, with none left out
 * @param lately the last {@code latelyMs}, for rates
 */
public record Overview(
        Instant at,
        List<String> tasks,
        List<String> tools,
        List<CircuitStatus> circuits,
        long periodMs,
        List<Period> periods,
        Period total,
        long latelyMs,
        Period lately,
        Map<String, Long> openCases,
        List<DeadLetters.Group> deadLetters) {
    private static final int MOST_PERIODS = 200;

    static Overview of(
            Config config,
            Ledger ledger,
            List<CircuitStatus> circuits,
            Instant since,
            @Nullable String task,
            Instant at) {
        long now = at.toEpochMilli();
        Tallies.Grain grain = Stream.of(Tallies.Grain.values())
                .filter(each -> (now - since.toEpochMilli()) / each.millis() <= MOST_PERIODS)
                .findFirst()
                .orElse(Tallies.Grain.DAY);
        long first = grain.floor(Math.clamp(since.toEpochMilli(), now - MOST_PERIODS * grain.millis(), now));
        NavigableMap<Long, Counts> periods = read(ledger, grain, first, now, task);
        long minuteBefore = Tallies.Grain.MINUTE.floor(now) - Tallies.Grain.MINUTE.millis();
        return new Overview(
                at,
                List.copyOf(config.tasks().keySet()),
                List.copyOf(config.tools().keySet()),
                circuits,
                grain.millis(),
                periods.entrySet().stream()
                        .map(period -> Period.of(Instant.ofEpochMilli(period.getKey()), period.getValue()))
                        .toList(),
                sum(periods),
                now - minuteBefore,
                sum(read(ledger, Tallies.Grain.MINUTE, minuteBefore, now, task)),
                ledger.cases().countOpen(null),
                ledger.deadLetters().groups(Selection.ALL));
    }

    /** A dead letter's error may quote its request. */
    public Overview withoutErrors() {
        return new Overview(
                at,
                tasks,
                tools,
                circuits,
                periodMs,
                periods,
                total,
                latelyMs,
                lately,
                openCases,
                deadLetters.stream().map(DeadLetters.Group::withoutError).toList());
    }

    private static NavigableMap<Long, Counts> read(
            Ledger ledger, Tallies.Grain grain, long first, long now, @Nullable String task) {
        NavigableMap<Long, Counts> periods = new TreeMap<>();
        for (long start = first; start <= now; start += grain.millis()) {
            periods.put(start, new Counts());
        }
        for (Tallies.Tally tally : ledger.tallies().read(grain, first, now + 1)) {
            if (task == null || task.equals(tally.slot().task())) {
                requireNonNull(periods.get(tally.slot().start())).add(tally.counts());
            }
        }
        return periods;
    }

    private static Period sum(NavigableMap<Long, Counts> periods) {
        return Period.of(
                Instant.ofEpochMilli(periods.firstKey()),
                periods.values().stream().reduce(new Counts(), Counts::add));
    }
}
