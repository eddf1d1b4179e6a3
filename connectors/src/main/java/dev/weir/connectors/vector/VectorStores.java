package dev.weir.connectors.vector;

import static java.util.Objects.requireNonNull;

import dev.weir.policy.config.Config;
import dev.weir.policy.config.VectorSettings;
import org.jspecify.annotations.Nullable;

/** The configured vector database. */
public final class VectorStores {
    private VectorStores() {}

    /** Null if there is none. It connects at its first use. */
    public static @Nullable Vectors of(Config config) {
        VectorSettings settings = config.vectors();
        return settings == null
                ? null
                : new Vectors(
                        settings,
                        config.kafka().topicPrefix(),
                        requireNonNull(config.models().get(settings.model())).id());
    }
}
