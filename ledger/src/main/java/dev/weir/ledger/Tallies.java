package dev.weir.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Each task's sums by minute, hour and day. They commit with the rows that they count, so the two agree. */
public final class Tallies {
    private static final Pattern CHORE = Pattern.compile("#(summary|facts|keep)$");
    private static final Duration MINUTES_KEPT = Duration.ofDays(2);

    private final Database database;

    public enum Grain {
        MINUTE(60_000),
        HOUR(3_600_000),
        DAY(86_400_000);

        private final long millis;

        Grain(long millis) {
            this.millis = millis;
        }

        public long millis() {
            return millis;
        }

        public long floor(long time) {
            return time - Math.floorMod(time, millis);
        }

        long ceiling(long time) {
            return floor(time + millis - 1);
        }
    }

    /** {@code task} is empty for requests that named none, or none that exists. A chore counts under its task. */
    public record Slot(Grain grain, long start, String task) {
        static Slot of(Event event) {
            return new Slot(
                    Grain.MINUTE,
                    Grain.MINUTE.floor(event.at().toEpochMilli()),
                    CHORE.matcher(taskOf(event)).replaceFirst(""));
        }

        static boolean isChore(Event event) {
            return CHORE.matcher(taskOf(event)).find();
        }

        /** A name that was refused is the caller's own text, and there may be any number of those. */
        private static String taskOf(Event event) {
            Result result = event.result();
            return result != null && result.failureReason() == FailureReason.UNKNOWN_TASK
                    ? ""
                    : requireNonNullElse(event.taskType(), "");
        }
    }

    public record Tally(Slot slot, Counts counts) {}

    Tallies(Database database) {
        this.database = database;
    }

    /** By task, from the start of that minute; or of that hour, once the minutes are gone. */
    public Map<String, Counts> since(Instant time, Instant now) {
        long start = (time.isAfter(now.minus(MINUTES_KEPT)) ? Grain.MINUTE : Grain.HOUR).floor(time.toEpochMilli());
        long hour = Grain.HOUR.ceiling(start);
        long day = Grain.DAY.ceiling(start);
        Map<String, Counts> byTask = new TreeMap<>();
        Stream.of(read(Grain.MINUTE, start, hour), read(Grain.HOUR, hour, day), read(Grain.DAY, day, Long.MAX_VALUE))
                .flatMap(List::stream)
                .forEach(tally -> byTask.computeIfAbsent(tally.slot().task(), task -> new Counts())
                        .add(tally.counts()));
        return byTask;
    }

    /** Those that start in that time. */
    public List<Tally> read(Grain grain, long from, long before) {
        return database.query(
                "SELECT starts_at, task_type, counts FROM tallies WHERE span_ms = ? AND starts_at >= ? AND starts_at < ?",
                List.of(grain.millis, from, before),
                row -> new Tally(new Slot(grain, row.getLong(1), row.getString(2)), Counts.of(row.getString(3))));
    }

    void add(Map<Slot, Counts> minutes) {
        Map<Slot, Counts> all = new HashMap<>();
        minutes.forEach((slot, counts) -> Stream.of(Grain.values())
                .forEach(grain -> all.computeIfAbsent(
                                new Slot(grain, grain.floor(slot.start()), slot.task()), this::stored)
                        .add(counts)));
        database.updateEach(
                "INSERT INTO tallies VALUES (?, ?, ?, ?) ON CONFLICT (span_ms, starts_at, task_type) DO UPDATE SET counts = excluded.counts",
                all.entrySet().stream()
                        .map(tally -> List.of(
                                tally.getKey().grain().millis,
                                tally.getKey().start(),
                                tally.getKey().task(),
                                tally.getValue().json()))
                        .toList());
    }

    /** Hours and days hold nothing of any one request, and stay. */
    void prune(Instant now) {
        database.update(
                "DELETE FROM tallies WHERE span_ms = ? AND starts_at < ?",
                Grain.MINUTE.millis,
                now.minus(MINUTES_KEPT).minusSeconds(3_600));
    }

    private Counts stored(Slot slot) {
        return database
                .query(
                        "SELECT counts FROM tallies WHERE span_ms = ? AND starts_at = ? AND task_type = ?",
                        List.of(slot.grain().millis, slot.start(), slot.task()),
                        row -> Counts.of(row.getString(1)))
                .stream()
                .findAny()
                .orElseGet(Counts::new);
    }
}
