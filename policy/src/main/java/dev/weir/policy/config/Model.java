package dev.weir.policy.config;

import dev.weir.model.JsonText;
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
        JsonText params) {}
