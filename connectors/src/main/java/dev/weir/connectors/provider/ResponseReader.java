package dev.weir.connectors.provider;

import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Reply.Circumstance;
import io.vertx.core.MultiMap;
import org.jspecify.annotations.Nullable;

/** Says what each ending of an {@link Exchange} means to its caller. */
public interface ResponseReader<R> {
    /** For a whole response. One with an error status may have only the start of its body. */
    R classify(int status, MultiMap headers, byte[] bytes);

    /** For a call that ended without a response that could be read. Must not throw. */
    R fault(Outcome outcome, @Nullable Integer status, String error, Circumstance circumstance);

    /** Whether a 2xx past the limit on size goes to {@link #classifyStart}, rather than be a fault. */
    default boolean takesStart() {
        return false;
    }

    default R classifyStart(int status, MultiMap headers, byte[] start) {
        return classify(status, headers, start);
    }
}
