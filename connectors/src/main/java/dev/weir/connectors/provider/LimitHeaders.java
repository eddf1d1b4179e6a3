package dev.weir.connectors.provider;

import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.conversation.RateLimits.Bucket;
import io.vertx.core.MultiMap;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a response's headers say about limits and waiting. */
public record LimitHeaders(MultiMap headers, Clock clock) {
    private record Names(String limit, String remaining, String reset) {
        static Names openAi(String suffix) {
            return new Names(
                    "x-ratelimit-limit" + suffix, "x-ratelimit-remaining" + suffix, "x-ratelimit-reset" + suffix);
        }

        static Names anthropic(String unit) {
            String prefix = "anthropic-ratelimit-" + unit;
            return new Names(prefix + "-limit", prefix + "-remaining", prefix + "-reset");
        }
    }

    private static final List<Names> REQUESTS =
            List.of(Names.openAi("-requests"), Names.anthropic("requests"), Names.openAi(""));
    private static final List<Names> TOKENS = List.of(
            Names.openAi("-tokens"),
            Names.anthropic("tokens"),
            Names.anthropic("input-tokens"),
            Names.anthropic("output-tokens"));

    /** Null unless some limit is stated together with what remains of it. */
    @Nullable
    RateLimits rateLimits() {
        Bucket requests = first(REQUESTS);
        Bucket tokens = first(TOKENS);
        return requests == null && tokens == null ? null : new RateLimits(requests, tokens);
    }

    /** The wait that the headers ask for, or 0. */
    public long retryAfterMs() {
        long exact = Durations.ofMillis(Numbers.decimal(headers.get("retry-after-ms")));
        return exact > 0 ? exact : Durations.until(headers.get("retry-after"), this::providerTime);
    }

    /** The time until every exhausted limit has reset, or 0. The other resets come with any response. */
    long exhaustedForMs() {
        return Stream.concat(REQUESTS.stream(), TOKENS.stream())
                .filter(names -> Numbers.count(headers.get(names.remaining())) == 0)
                .mapToLong(this::resetMs)
                .max()
                .orElse(0);
    }

    private @Nullable Bucket first(List<Names> candidates) {
        for (Names names : candidates) {
            long limit = Numbers.count(headers.get(names.limit()));
            long remaining = Numbers.count(headers.get(names.remaining()));
            if (limit > 0 && remaining >= 0) {
                return new Bucket(limit, remaining, resetMs(names));
            }
        }
        return null;
    }

    private long resetMs(Names names) {
        return Durations.until(headers.get(names.reset()), this::providerTime);
    }

    /** Instants are measured against the provider's own clock where it shows one, since ours may differ. */
    private long providerTime() {
        return Optional.ofNullable(headers.get("date")).flatMap(Durations::date).orElseGet(clock::millis);
    }
}
