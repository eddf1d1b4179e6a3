package dev.weir.bench.speed;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.weir.bench.harness.Planner;
import dev.weir.model.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.util.List;
import java.util.Map;

/** The two kinds of call in a peer's agent. Each blocks, and gives text that a workflow engine can store. */
final class AgentCalls {
    private final JsonNode parameters = Json.read(Planner.Arguments.SCHEMA, JsonNode.class);
    private final Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(parameters);
    private final List<?> tools = List.of(Map.of(
            "type",
            "function",
            "function",
            Map.of("name", Research.TOOL, "description", Research.TOOL, "parameters", parameters)));
    private final CheckedCall http;
    private final RequestOptions tool;

    AgentCalls(CheckedCall http, String toolUrl) {
        this.http = http;
        this.tool = new RequestOptions().setMethod(HttpMethod.POST).setAbsoluteURI(toolUrl);
    }

    /** Gives the model's next message. */
    String plan(List<?> transcript) {
        return http.plan(transcript, tools).join().toString();
    }

    /** {@code call} is an entry of a message's {@code tool_calls}. */
    String callTool(JsonNode call, String key) {
        JsonNode arguments = Json.read(call.at("/function/arguments").asText(), JsonNode.class);
        if (!call.at("/function/name").asText().equals(Research.TOOL)
                || !schema.validate(arguments).isEmpty()) {
            throw new IllegalStateException("the call fits no tool: " + call);
        }
        RequestOptions request = new RequestOptions(tool)
                .putHeader("content-type", "application/json")
                .putHeader("Idempotency-Key", key);
        return http.send(request, arguments, Buffer::toString).join();
    }
}
