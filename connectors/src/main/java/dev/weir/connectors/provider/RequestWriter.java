package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;

/** Writes requests in one dialect. */
interface RequestWriter {
    /** The path to post to, given that of the base URL. */
    String path(String basePath, String modelId);

    Map<String, String> credentials(String apiKey);

    default Map<String, String> headers() {
        return Map.of();
    }

    /** What the provider can do natively for this call. */
    SchemaSupport schemaSupport(Invocation invocation);

    ObjectNode body(Invocation invocation, AnswerFormat format);
}
