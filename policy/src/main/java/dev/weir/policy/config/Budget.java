package dev.weir.policy.config;

import dev.weir.model.Labelled;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** A cap on what is spent in each period, in billionths of a dollar. Periods are in UTC. */
public record Budget(long limit, Period per, OnExhausted onExhausted) {
    public enum Period implements Labelled {
        DAY,
        MONTH,
        TOTAL;

        /** When the period that holds {@code now} ends, which also names it. */
        public long endOf(long now) {
            LocalDate today = LocalDate.ofInstant(Instant.ofEpochMilli(now), ZoneOffset.UTC);
            return switch (this) {
                case DAY -> millis(today.plusDays(1));
                case MONTH -> millis(today.withDayOfMonth(1).plusMonths(1));
                case TOTAL -> Long.MAX_VALUE;
            };
        }

        private static long millis(LocalDate day) {
            return day.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
        }
    }

    public enum OnExhausted implements Labelled {
        FAIL,
        WAIT
    }
}
