package dev.weir.app.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.app.CannotRun;
import dev.weir.client.Cluster;
import dev.weir.client.RecordWriter;
import dev.weir.client.SchemaRegistry;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.KafkaSettings;
import dev.weir.policy.config.RegistrySettings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The configured schema registry, and the forms of the public records that follow from it. */
public final class Registries {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private Registries() {}

    public static @Nullable SchemaRegistry of(Config config) {
        RegistrySettings settings = config.registry();
        if (settings == null) {
            return null;
        }
        SchemaRegistry registry = SchemaRegistry.at(settings.url().toString());
        if (settings.token() != null) {
            return registry.withToken(settings.token());
        }
        return settings.username() == null
                ? registry
                : registry.withLogin(settings.username(), requireNonNullElse(settings.password(), ""));
    }

    /** For Avro it waits until the registry has given its ids, or until {@code stop} completes. */
    static RecordWriter writer(Config config, Cluster cluster, Consumer<String> notices, CompletableFuture<?> stop) {
        if (config.kafka().format() == KafkaSettings.Format.JSON) {
            return RecordWriter.JSON;
        }
        SchemaRegistry registry = requireNonNull(of(config));
        for (boolean told = false; !stop.isDone(); told = true) {
            try {
                return RecordWriter.avro(
                        cluster, registry, requireNonNull(config.registry()).register());
            } catch (SchemaRegistry.Failure e) {
                if (e.refused()) {
                    throw new CannotRun("Weir cannot write Avro. " + e.getMessage(), e);
                }
                if (!told) {
                    notices.accept(e.getMessage() + " Weir starts when it does.");
                }
                stop.copy()
                        .completeOnTimeout(null, PAUSE.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
            }
        }
        throw new CannotRun("Stopped while the schema registry was away.");
    }
}
