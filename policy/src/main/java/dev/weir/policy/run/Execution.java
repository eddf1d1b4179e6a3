package dev.weir.policy.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.weir.model.RequestKey;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One pass of a request through the pipeline. {@code cacheKey} is null unless it uses the cache. */
public record Execution(
        String id,
        Terms terms,
        Origin origin,
        long acceptedAt,
        @Nullable String cacheKey) {
    static Execution begin(RunMessage.Submit submit, Config config, RandomGenerator random) {
        String id = new UUID(random.nextLong(), random.nextLong()).toString();
        return new Execution(id, submit.terms(), submit.origin(), submit.acceptedAt(), null)
                .under(submit.terms(), config);
    }

    Execution under(Terms settled, Config config) {
        Task task = config.tasks().get(requireNonNullElse(settled.taskType(), ""));
        return new Execution(id, settled, origin, acceptedAt, cacheKey(task, settled));
    }

    static @Nullable String cacheKey(@Nullable Task task, Terms terms) {
        if (task == null || !task.usesCache() || terms.questionHash() == null) {
            return null;
        }
        String question =
                RequestKey.of(terms.tenantId(), task.definition() + terms.questionHash() + terms.route() + task.name());
        return Hashing.sha256().hashString(question, UTF_8).toString();
    }
}
