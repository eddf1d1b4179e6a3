package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.policy.conversation.Usage;
import org.jspecify.annotations.Nullable;

/** Reads the body of a 2xx response in one dialect. It takes JSON of any shape without throwing. */
interface ReplyReader {
    /** The error that the body reports in spite of its status, or a missing node. */
    default JsonNode error(JsonNode body) {
        return body.path("error");
    }

    Completion completion(JsonNode body);

    @Nullable
    Usage usage(JsonNode body);
}
