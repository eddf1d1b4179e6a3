package dev.weir.policy.notify;

import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.CaseNotice;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The cases that nobody has been told of.
 *
 * @param counts by task and reason
 * @param first the earliest few
 */
public record Digest(long quietUntil, Map<String, Integer> counts, List<CaseNotice> first) implements Stored {
    private static final int MOST_LISTED = 10;

    static Digest empty(long quietUntil) {
        return new Digest(quietUntil, Map.of(), List.of());
    }

    Digest with(CaseNotice notice) {
        Map<String, Integer> more = new TreeMap<>(counts);
        more.merge(notice.taskType() + ": " + notice.reason().label(), 1, Integer::sum);
        return new Digest(
                quietUntil,
                more,
                Stream.concat(first.stream(), Stream.of(notice))
                        .limit(MOST_LISTED)
                        .toList());
    }

    int total() {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }
}
