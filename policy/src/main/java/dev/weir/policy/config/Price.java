package dev.weir.policy.config;

import java.math.BigDecimal;

/** Dollars per million tokens. Cached input costs as much as other input unless it has a price of its own. */
public record Price(BigDecimal input, BigDecimal output, BigDecimal cachedInput) {}
