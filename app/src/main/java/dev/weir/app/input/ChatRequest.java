package dev.weir.app.input;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.model.JsonText;
import dev.weir.policy.request.InvalidRequest;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the body of a call to OpenAI's chat completions into the fields of a request. */
public final class ChatRequest {
    /** Weir cannot honour these, and an answer that ignored one would be a wrong answer. */
    private static final List<String> UNSUPPORTED =
            List.of("stop", "logprobs", "top_logprobs", "audio", "functions", "function_call", "web_search_options");

    private static final Set<String> UNSET = Set.of("false", "[]", "0", "\"\"");

    private final Map<String, JsonText> body;

    /** {@code body} has no nulls. */
    private ChatRequest(Map<String, JsonText> body) {
        this.body = body;
    }

    public static ChatRequest of(JsonText body) throws IOException {
        Map<String, JsonText> fields = JsonRequests.fields(body);
        fields.values().removeIf(value -> value.text().equals("null"));
        return new ChatRequest(fields);
    }

    public @Nullable String model() {
        return tree("model").textValue();
    }

    public boolean streams() {
        return tree("stream").booleanValue();
    }

    public boolean streamsUsage() {
        return tree("stream_options").path("include_usage").booleanValue();
    }

    /** Sampling settings are the task's, so those of the call are left out. */
    public Map<String, Object> request(@Nullable String task, @Nullable String requestId)
            throws InvalidRequest, IOException {
        if (!body.containsKey("messages")) {
            throw new InvalidRequest("messages is missing.");
        }
        for (String name : UNSUPPORTED) {
            if (body.containsKey(name) && !UNSET.contains(body.get(name).text())) {
                throw new InvalidRequest(name + " is not supported. Leave it out, or set it in the task's params.");
            }
        }
        if (tree("n").asInt(1) != 1) {
            throw new InvalidRequest("n must be 1, since a request has one checked answer.");
        }
        Map<String, Object> request = new LinkedHashMap<>();
        BiConsumer<String, @Nullable Object> set =
                (field, value) -> request.compute(field, (same, earlier) -> value == null ? earlier : value);
        set.accept("request_id", requestId);
        set.accept("task_type", task);
        Stream.of("messages", "tools", "tool_choice", "metadata").forEach(name -> set.accept(name, body.get(name)));
        set.accept("user_id", body.get("user"));
        set.accept("max_output_tokens", body.get("max_tokens"));
        set.accept("max_output_tokens", body.get("max_completion_tokens"));
        switch (tree("response_format").path("type").asText("text")) {
            case "text" -> {}
            case "json_object" -> set.accept("requires_json", true);
            case "json_schema" -> set.accept("schema", schema());
            default -> throw new InvalidRequest("response_format.type must be text, json_object or json_schema.");
        }
        return request;
    }

    private JsonText schema() throws InvalidRequest, IOException {
        JsonText named =
                JsonRequests.fields(requireNonNull(body.get("response_format"))).get("json_schema");
        JsonText schema = named == null ? null : JsonRequests.fields(named).get("schema");
        if (schema == null) {
            throw new InvalidRequest("response_format.json_schema.schema is missing.");
        }
        return schema;
    }

    private JsonNode tree(String field) {
        JsonText value = body.get(field);
        return value == null ? MissingNode.getInstance() : value.tree();
    }
}
