package dev.weir.app.eval;

import java.math.BigDecimal;

/** How far cost and p95 may rise over a baseline. A p95 must pass both its share and {@code slackMs}. */
public record Tolerance(BigDecimal costPercent, BigDecimal latencyPercent, long slackMs) {
    boolean allowsCost(BigDecimal before, BigDecimal now) {
        return within(before, now, costPercent);
    }

    boolean allowsLatency(long before, long now) {
        return now - before <= slackMs || within(BigDecimal.valueOf(before), BigDecimal.valueOf(now), latencyPercent);
    }

    private static boolean within(BigDecimal before, BigDecimal now, BigDecimal percent) {
        return now.subtract(before).compareTo(before.multiply(percent).movePointLeft(2)) <= 0;
    }
}
