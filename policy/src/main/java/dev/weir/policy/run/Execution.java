package dev.weir.policy.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.weir.model.RequestKey;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a request through the pipeline.
 *
 * @param cacheKey null unless it uses the cache
 * @param retrial set once a reviewer has sent it back to its model
 */
public record Execution(
        String id,
        Terms terms,
        Origin origin,
        long acceptedAt,
        @Nullable String cacheKey,
        @Nullable String replayOf,
        @Nullable Retrial retrial) {
    public record Retrial(
            String by, String caseId, @Nullable String note) {}

    public static Execution of(String id, RunMessage.Submit submit) {
        return new Execution(id, submit.terms(), submit.origin(), submit.acceptedAt(), null, submit.replayOf(), null);
    }

    /** The id is a UUID of version 7. These sort by time, so a database appends them. */
    static Execution begin(RunMessage.Submit submit, Config config, Turn turn) {
        long high = turn.now() << 16 | 0x7000 | turn.random().nextInt(1 << 12);
        long low = turn.random().nextLong() >>> 2 | Long.MIN_VALUE;
        return of(new UUID(high, low).toString(), submit).under(submit.terms(), config);
    }

    Execution under(Terms settled, Config config) {
        Task task = config.tasks().get(requireNonNullElse(settled.taskType(), ""));
        return new Execution(id, settled, origin, acceptedAt, cacheKey(task, settled), replayOf, retrial);
    }

    /** An answer to a reviewer's note is not the answer to keep for the question. */
    Execution retried(Retrial again) {
        return new Execution(id, terms, origin, acceptedAt, null, replayOf, again);
    }

    RunState.Known known(@Nullable Long resultAt) {
        return new RunState.Known(id, terms.contentHash(), resultAt);
    }

    @Nullable
    String note() {
        return retrial == null ? null : retrial.note();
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
