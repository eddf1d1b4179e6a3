package dev.weir.policy.gate;

import dev.weir.policy.config.Model;
import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.protocol.News;
import org.jspecify.annotations.Nullable;

/**
 * Spaces calls evenly under the limits on requests and tokens. Each is a clock that a call moves forward by its share.
 *
 * @param requests what the provider's headers say, as does {@code tokens}
 * @param tokensPerEstimate how usage has compared with tickets' estimates
 */
public record Meter(
        double callsPaidAt,
        double tokensPaidAt,
        double tokensPerEstimate,
        double tokensPerCall,
        @Nullable Stated requests,
        @Nullable Stated tokens) {

    static final Meter NEW = new Meter(0, 0, 1, 1_000, null, null);

    /** Calls do not arrive exactly when they are sent, so a little of each limit is left unused. */
    private static final double HEADROOM = 0.98;

    /** Tokens that were counted and not used may be made up for, this far back. */
    private static final long TOKEN_CREDIT_MS = 500;

    /** A limit from headers. They name no window, so the longest time to reset that they have shown stands for it. */
    public record Stated(long limit, long windowMs, long shownAt) {
        /** A window that no header has come near for this long was a stray one. */
        private static final long BELIEVED_MS = 180_000;

        /** A daily limit is better used up than spread over the day. */
        private static final long LONGEST_PACED_MS = 90_000;

        static @Nullable Stated after(@Nullable Stated known, RateLimits.@Nullable Bucket bucket, long now) {
            if (bucket == null || bucket.limit() <= 0) {
                return known;
            }
            long window = Math.max(1_000, bucket.resetMs());
            if (known == null || window >= known.windowMs || now - known.shownAt > BELIEVED_MS) {
                return new Stated(bucket.limit(), window, now);
            }
            return new Stated(bucket.limit(), known.windowMs, 2 * window > known.windowMs ? now : known.shownAt);
        }

        double perSecond() {
            return windowMs > LONGEST_PACED_MS ? Double.POSITIVE_INFINITY : limit * 1_000.0 / windowMs;
        }
    }

    double mostCallsPerSecond(Model.Allowed allowed) {
        return ceiling(allowed.requestsPerMinute(), requests);
    }

    double mostTokensPerSecond(Model.Allowed allowed) {
        return ceiling(allowed.tokensPerMinute(), tokens);
    }

    boolean knowsALimit(Model.Allowed allowed) {
        return Double.isFinite(mostCallsPerSecond(allowed)) || Double.isFinite(mostTokensPerSecond(allowed));
    }

    long tokenLimit(Model.Allowed allowed) {
        Integer configured = allowed.tokensPerMinute();
        return Math.min(
                configured == null ? Long.MAX_VALUE : configured, tokens == null ? Long.MAX_VALUE : tokens.limit());
    }

    Meter learning(News.Answers answers, long now) {
        // One reply moves the ratio a little, and a hundred settle it.
        double weight = answers.estimated() == 0 ? 0 : 1 - Math.pow(0.9, answers.billed());
        double ratio = weight == 0 ? tokensPerEstimate : (double) answers.used() / answers.estimated();
        RateLimits limits = answers.limits();
        return new Meter(
                callsPaidAt,
                tokensPaidAt,
                tokensPerEstimate + weight * (ratio - tokensPerEstimate),
                Math.max(
                        1,
                        tokensPerCall
                                + weight * ((double) answers.used() / Math.max(1, answers.billed()) - tokensPerCall)),
                Stated.after(requests, limits == null ? null : limits.requests(), now),
                Stated.after(tokens, limits == null ? null : limits.tokens(), now));
    }

    Meter unstated() {
        return new Meter(callsPaidAt, tokensPaidAt, tokensPerEstimate, tokensPerCall, null, null);
    }

    double nextCallAt(long notBefore) {
        return Math.max((double) notBefore, Math.max(callsPaidAt, tokensPaidAt));
    }

    /** Counts calls and tokens from a time on. Tokens below zero are a refund. */
    Meter charged(double at, int calls, long usedTokens, double callsPerSecond, double tokensPerSecond) {
        return new Meter(
                calls == 0 ? callsPaidAt : Math.max(callsPaidAt, at) + calls * 1_000 / callsPerSecond,
                Math.max(tokensPaidAt, at - TOKEN_CREDIT_MS) + usedTokens * 1_000.0 / tokensPerSecond,
                tokensPerEstimate,
                tokensPerCall,
                requests,
                tokens);
    }

    private static double ceiling(@Nullable Integer perMinute, @Nullable Stated stated) {
        return HEADROOM
                * Math.min(
                        perMinute == null ? Double.POSITIVE_INFINITY : perMinute / 60.0,
                        stated == null ? Double.POSITIVE_INFINITY : stated.perSecond());
    }
}
