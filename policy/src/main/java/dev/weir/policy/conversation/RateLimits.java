package dev.weir.policy.conversation;

import org.jspecify.annotations.Nullable;

/** What a reply's headers say about the provider's limits. */
public record RateLimits(
        @Nullable Bucket requests, @Nullable Bucket tokens) {
    /** One limit. {@code resetMs} is the time until it is whole again, or 0 if the reply does not say. */
    public record Bucket(long limit, long remaining, long resetMs) {}
}
