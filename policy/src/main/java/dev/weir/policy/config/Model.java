package dev.weir.policy.config;

import dev.weir.model.JsonText;
import dev.weir.model.Labelled;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One model of one provider.
 *
 * @param name its key in the configuration, by which state and results know it
 * @param id the provider's name for it
 * @param params a JSON object that is passed through to the provider
 */
public record Model(
        String name,
        Provider provider,
        String id,
        @Nullable Price price,
        Duration timeout,
        @Nullable Integer maxOutputTokens,
        JsonText params,
        Allowed limits,
        Breaker circuit,
        ToolCalls toolCalls)
        implements Callee {
    /** How a model is told of an agent's tools: by its API, or in the prompt, to answer with a JSON plan. */
    public enum ToolCalls implements Labelled {
        NATIVE,
        JSON
    }

    /** What the whole fleet may send. A limit that is not given is learned from the provider. */
    public record Allowed(
            @Nullable Integer requestsPerMinute,
            @Nullable Integer tokensPerMinute,
            @Nullable Integer concurrency) {
        public static final Allowed UNKNOWN = new Allowed(null, null, null);
    }

    public record Breaker(int failures, Duration window, Duration probeAfter, Duration reopenFor) {
        public static final Breaker DEFAULT =
                new Breaker(5, Duration.ofSeconds(60), Duration.ofSeconds(30), Duration.ofSeconds(60));
    }
}
