package dev.weir.policy.protocol;

import dev.weir.policy.machine.Message;
import dev.weir.policy.machine.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the cache of one question takes. Its key is a digest of the tenant, the task's definition and the input. */
public sealed interface CacheMessage extends Message {

    /**
     * Asks for an answer of a given age at most.
     *
     * @param join whether, with no such answer, the request leads the search for one or waits for its leader
     */
    record LookUp(String run, AttemptId id, long maxAgeMs, boolean join) implements CacheMessage {}

    /** A request neither leads nor waits any more. It may leave an answer that passed every check. */
    record Leave(String run, @Nullable Kept answer, long keepMs) implements CacheMessage {}

    record Kept(Draft draft, List<String> flags) implements Stored {}
}
