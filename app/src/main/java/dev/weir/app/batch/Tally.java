package dev.weir.app.batch;

import dev.weir.model.Result;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The counts and the cost of a run's rows. */
public final class Tally {
    private final Map<Result.Status, Long> counts = new EnumMap<>(Result.Status.class);
    private @Nullable BigDecimal cost;
    private long reused;

    void add(Result.Status status, @Nullable BigDecimal usd) {
        counts.merge(status, 1L, Long::sum);
        if (usd != null) {
            cost = cost == null ? usd : cost.add(usd);
        }
    }

    /** A row whose result was there already, and cost nothing now. */
    void reuse(Result.Status status) {
        add(status, null);
        reused++;
    }

    long done() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    public boolean allAnswered() {
        return !counts.containsKey(Result.Status.TRIAGE) && !counts.containsKey(Result.Status.FAILED);
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        counts.forEach((status, count) -> parts.add(String.format(Locale.ROOT, "%,d %s", count, status.label())));
        if (reused > 0) {
            parts.add(String.format(Locale.ROOT, "%,d already done", reused));
        }
        if (cost != null) {
            parts.add("$" + cost.setScale(4, RoundingMode.UP).toPlainString());
        }
        return String.join(", ", parts);
    }
}
