package dev.weir.policy.alert;

import com.google.common.collect.Lists;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One task's last hour and last eight days, oldest first.
 *
 * @param firing when each open incident began, by its alert
 */
public record Trend(List<Slot> minutes, List<Slot> quarterDays, Map<String, Long> firing, long judgeAt)
        implements Stored {
    static final long MINUTE_MS = Duration.ofMinutes(1).toMillis();
    static final Trend NEW = new Trend(List.of(), List.of(), Map.of(), Machine.NEVER);

    private static final long WINDOW_MS = 10 * MINUTE_MS;
    private static final long HOUR_MS = 60 * MINUTE_MS;
    private static final long DAY_MS = 24 * HOUR_MS;
    private static final long QUARTER_DAY_MS = DAY_MS / 4;

    /** A baseline needs this many times the requests that a window does. */
    private static final int HISTORY = 10;

    public record Slot(long start, Sample sample) {}

    Trend with(Sample sample, long now, long judgeBy) {
        return new Trend(
                add(minutes, MINUTE_MS, sample, now),
                add(quarterDays, QUARTER_DAY_MS, sample, now),
                firing,
                Math.min(judgeAt, judgeBy));
    }

    Trend withoutOld(long now) {
        return new Trend(
                after(minutes, now - HOUR_MS), after(quarterDays, now - 8 * DAY_MS - QUARTER_DAY_MS), firing, judgeAt);
    }

    /** The last ten minutes, or as much of the last hour as it takes to hold {@code least} requests. */
    Sample lately(int least, long now) {
        Sample sum = Sample.NONE;
        for (Slot slot : Lists.reverse(minutes)) {
            if (slot.start() <= now - WINDOW_MS && sum.requests() >= least) {
                break;
            }
            sum = sum.plus(slot.sample());
        }
        return sum;
    }

    /** The week that ended a day ago, so that an incident is not measured against itself. Null if too little is known of it. */
    @Nullable
    Sample weekBefore(int least, long now) {
        Sample sum = quarterDays.stream()
                .filter(slot -> slot.start() + QUARTER_DAY_MS <= now - DAY_MS)
                .map(Slot::sample)
                .reduce(Sample.NONE, Sample::plus);
        return sum.requests() >= (long) HISTORY * least
                        && quarterDays.getFirst().start() <= now - 2 * DAY_MS
                ? sum
                : null;
    }

    private static List<Slot> add(List<Slot> slots, long length, Sample sample, long now) {
        List<Slot> more = new ArrayList<>(slots);
        long start = now / length * length;
        int last = more.size() - 1;
        // The partition may have moved to an instance whose clock is behind.
        if (last >= 0 && more.get(last).start() >= start) {
            more.set(
                    last,
                    new Slot(more.get(last).start(), more.get(last).sample().plus(sample)));
        } else {
            more.add(new Slot(start, sample));
        }
        return more;
    }

    private static List<Slot> after(List<Slot> slots, long time) {
        return slots.stream().filter(slot -> slot.start() > time).toList();
    }
}
