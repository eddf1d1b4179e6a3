package dev.weir.policy.money;

import dev.weir.policy.config.Price;
import dev.weir.policy.conversation.Usage;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Amounts are whole billionths of a dollar, so that sums are exact and cheap to store. */
public final class Money {
    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final int SCALE = 9;
    private static final BigDecimal MOST_DOLLARS = BigDecimal.valueOf(1_000_000_000);
    private static final BigDecimal LEAST_DOLLARS = BigDecimal.valueOf(1, SCALE);

    private Money() {}

    /** Rounds down, as befits a cap. */
    public static long fromUsd(BigDecimal usd) {
        // Compared first, because rescaling a number with a huge exponent takes minutes.
        return usd.compareTo(LEAST_DOLLARS) < 0
                ? 0
                : usd.min(MOST_DOLLARS).movePointRight(SCALE).longValue();
    }

    public static BigDecimal toUsd(long amount) {
        BigDecimal usd = BigDecimal.valueOf(amount, SCALE).stripTrailingZeros();
        return usd.scale() < 0 ? usd.setScale(0) : usd;
    }

    /** Rounds up. */
    public static long cost(Price price, Usage usage) {
        long cached = Math.min(usage.cachedInput(), usage.input());
        return times(price.input(), usage.input() - cached)
                .add(times(price.cachedInput(), cached))
                .add(times(price.output(), usage.output()))
                .min(MOST_DOLLARS.movePointRight(SCALE - 3))
                .setScale(0, RoundingMode.CEILING)
                .longValue();
    }

    /** How many output tokens {@code amount} buys. */
    public static long outputTokens(Price price, long amount) {
        return price.output().signum() == 0
                ? Long.MAX_VALUE
                : BigDecimal.valueOf(amount)
                        .divide(times(price.output(), 1), 0, RoundingMode.FLOOR)
                        .min(BigDecimal.valueOf(Long.MAX_VALUE))
                        .longValue();
    }

    private static BigDecimal times(BigDecimal usdPerMillion, long tokens) {
        return usdPerMillion.movePointRight(SCALE - 6).multiply(BigDecimal.valueOf(tokens));
    }
}
