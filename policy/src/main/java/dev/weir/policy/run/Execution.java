package dev.weir.policy.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.policy.config.Task;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.request.Intake;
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
    static Execution begin(RunMessage.Submit submit, @Nullable Task task, RandomGenerator random) {
        String id = new UUID(random.nextLong(), random.nextLong()).toString();
        return new Execution(id, submit.terms(), submit.origin(), submit.acceptedAt(), cacheKey(task, submit.terms()));
    }

    static @Nullable String cacheKey(@Nullable Task task, Terms terms) {
        if (task == null || !task.usesCache() || terms.questionHash() == null) {
            return null;
        }
        String question =
                Intake.key(terms.tenantId(), task.definition() + terms.questionHash() + terms.route() + task.name());
        return Hashing.sha256().hashString(question, UTF_8).toString();
    }
}
