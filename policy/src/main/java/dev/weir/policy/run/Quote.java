package dev.weir.policy.run;

import org.jspecify.annotations.Nullable;

/** The output cap that a call is sent with, and the money that is held for it; 0 where nothing caps the cost. */
public record Quote(@Nullable Integer outputCap, long reserved) {}
