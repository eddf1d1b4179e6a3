package dev.weir.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Json;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums by measure and labels. Not thread-safe. */
public final class Counts {
    private static final char SEPARATOR = '\t';
    private static final int MOST_ERRORS = 50;

    private final Map<Key, long[]> sums = new HashMap<>();

    private record Key(Measure measure, List<String> labels) {}

    /** Leaves out measures that a later release has added. */
    static Counts of(String json) {
        var counts = new Counts();
        Json.read(json, JsonNode.class).forEachEntry((key, sum) -> {
            List<String> parts = List.of(key.split(String.valueOf(SEPARATOR), -1));
            Stream.of(Measure.values())
                    .filter(measure -> measure.name().equals(parts.getFirst()))
                    .forEach(measure -> counts.add(new Key(measure, parts.subList(1, parts.size())), sum.longValue()));
        });
        return counts;
    }

    /** Errors are of any number of patterns, so only the commonest are kept. */
    String json() {
        Set<Key> rare = sums.entrySet().stream()
                .filter(sum -> sum.getKey().measure() == Measure.ERRORS)
                .sorted(Comparator.comparingLong(sum -> -sum.getValue()[0]))
                .skip(MOST_ERRORS)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        Map<String, Long> flat = new HashMap<>();
        sums.forEach((key, sum) -> {
            if (!rare.contains(key)) {
                flat.merge(
                        key.labels().stream()
                                .map(label -> SEPARATOR + label.replace(SEPARATOR, ' '))
                                .collect(Collectors.joining("", key.measure().name(), "")),
                        sum[0],
                        Long::sum);
            }
        });
        return Json.text(flat);
    }

    void add(Measure measure, long amount, String... labels) {
        if (amount != 0) {
            add(new Key(measure, List.of(labels)), amount);
        }
    }

    public Counts add(Counts more) {
        more.sums.forEach((key, sum) -> add(key, sum[0]));
        return this;
    }

    /** Over all whose labels start with these. */
    public long sum(Measure measure, String... labels) {
        return matching(measure, labels).mapToLong(sum -> sum.getValue()[0]).sum();
    }

    /** The same, grouped by a function of all the labels. */
    public <K> Map<K, Long> by(Measure measure, Function<List<String>, K> group, String... labels) {
        return matching(measure, labels)
                .collect(Collectors.groupingBy(
                        sum -> group.apply(sum.getKey().labels()), Collectors.summingLong(sum -> sum.getValue()[0])));
    }

    private Stream<Map.Entry<Key, long[]>> matching(Measure measure, String... labels) {
        List<String> start = List.of(labels);
        return sums.entrySet().stream()
                .filter(sum -> sum.getKey().measure() == measure
                        && sum.getKey().labels().subList(0, labels.length).equals(start));
    }

    private void add(Key key, long amount) {
        sums.computeIfAbsent(key, absent -> new long[1])[0] += amount;
    }
}
