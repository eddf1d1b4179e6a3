package dev.weir.connectors.executor;

import dev.weir.model.JsonText;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.protocol.Job;
import java.util.Optional;

/** Stands in for models and tools during an eval. Where it gives nothing, the call is made. Thread-safe. */
public interface Staging {
    Staging NONE = new Staging() {};

    /** The reply that the request of the key {@code run} gets in place of a call. */
    default Optional<Reply> reply(String run, Job.ModelCall call) {
        return Optional.empty();
    }

    /** The body that the tool is taken to have answered with. */
    default Optional<JsonText> result(String run, Tool tool) {
        return Optional.empty();
    }
}
