package dev.weir.ledger;

import dev.weir.model.FailureReason;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of the DLQ's entries. A field that is null selects all.
 *
 * @param from the first offset of each partition. If this or {@code to} names any, only those partitions are selected
 * @param to the last
 * @param task empty for the entries that have none
 * @param replayedToo whether to take those that have been replayed
 */
public record Selection(
        Map<Integer, Long> from,
        Map<Integer, Long> to,
        @Nullable Instant since,
        @Nullable FailureReason reason,
        @Nullable String task,
        @Nullable String tenant,
        boolean replayedToo) {
    public static final Selection ALL = new Selection(Map.of(), Map.of(), null, null, null, null, false);

    Where where() {
        Where ranges = Stream.concat(from.keySet().stream(), to.keySet().stream())
                .distinct()
                .map(partition -> Where.ANY
                        .and("part = ?", partition)
                        .and("dlq_offset >= ?", from.get(partition))
                        .and("dlq_offset <= ?", to.get(partition)))
                .reduce(Where::or)
                .orElse(Where.ANY);
        return ranges.and("failed_at >= ?", since)
                .and("reason = ?", reason)
                .and("COALESCE(task_type, '') = ?", task)
                .and("tenant_id = ?", tenant)
                .and(replayedToo ? Where.ANY : new Where("command_id IS NULL", List.of()));
    }

    public Selection withReplayed() {
        return new Selection(from, to, since, reason, task, tenant, true);
    }
}
