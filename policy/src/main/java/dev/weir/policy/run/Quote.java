package dev.weir.policy.run;

import org.jspecify.annotations.Nullable;

/**
 * A call's output cap, and its worst case in money; both amounts are 0 where nothing caps the cost.
 *
 * @param least the worst case at the lowest output cap that is of any use
 */
public record Quote(@Nullable Integer outputCap, long reserved, long least) {}
