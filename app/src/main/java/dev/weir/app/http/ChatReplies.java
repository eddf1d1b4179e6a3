package dev.weir.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A result as OpenAI would answer. A stream carries the answer only once it has passed its checks, so in one piece. */
record ChatReplies(String task, boolean streams, boolean streamsUsage) {
    Answer to(Result result, String location) {
        return switch (result.status()) {
            case SUCCESS, DEGRADED ->
                (streams ? events(result) : Answer.json(200, completion(result)))
                        .with("x-weir-status", result.status().label());
            // LangChain's JavaScript client, which n8n uses, repeats any status above 409.
            case TRIAGE -> error(400, result).with("location", location);
            case FAILED -> error(status(requireNonNull(result.failureReason())), result);
        };
    }

    private ObjectNode completion(Result result) {
        ObjectNode completion = envelope(result, "chat.completion");
        completion.putArray("choices").add(choice(finish(result)).set("message", message(result)));
        return completion.putPOJO("usage", usage(result)).putPOJO("weir", particulars(result));
    }

    private Answer events(Result result) {
        ObjectNode message = message(result);
        JsonNode calls = message.path("tool_calls");
        IntStream.range(0, calls.size()).forEach(index -> ((ObjectNode) calls.get(index)).put("index", index));
        List<ObjectNode> chunks = new ArrayList<>(List.of(
                chunk(result, choice(null).set("delta", message)),
                chunk(result, choice(finish(result)).set("delta", Json.MAPPER.createObjectNode()))
                        .putPOJO("weir", particulars(result))));
        if (streamsUsage) {
            chunks.add(chunk(result).putPOJO("usage", usage(result)));
        }
        String events = chunks.stream()
                .map(chunk -> "data: " + JsonText.of(chunk) + "\n\n")
                .collect(Collectors.joining("", "", "data: [DONE]\n\n"));
        return new Answer(200, Map.of("content-type", "text/event-stream; charset=utf-8"), events.getBytes(UTF_8));
    }

    private ObjectNode chunk(Result result, JsonNode... choices) {
        ObjectNode chunk = envelope(result, "chat.completion.chunk");
        chunk.putArray("choices").addAll(List.of(choices));
        return chunk;
    }

    private ObjectNode envelope(Result result, String object) {
        return Json.MAPPER
                .createObjectNode()
                .put("id", "chatcmpl-" + result.executionId())
                .put("object", object)
                .put("created", Instant.now().getEpochSecond())
                .put("model", task);
    }

    private static ObjectNode choice(@Nullable String finish) {
        return Json.MAPPER
                .createObjectNode()
                .put("index", 0)
                .put("finish_reason", finish)
                .putNull("logprobs");
    }

    /** The parsed output goes first, since the raw one may be JSON that Weir had to recover from a fence or from prose. */
    private static ObjectNode message(Result result) {
        String content = result.parsedOutput() != null && result.validationStatus() == Result.Validation.PASSED
                ? result.parsedOutput().text()
                : result.rawOutput();
        ObjectNode message =
                Json.MAPPER.createObjectNode().put("role", "assistant").putNull("refusal");
        return result.toolCalls() == null
                ? message.put("content", content != null ? content : result.message())
                : message.put("content", content)
                        .set("tool_calls", result.toolCalls().tree());
    }

    private static String finish(Result result) {
        return result.toolCalls() == null ? "stop" : "tool_calls";
    }

    private static Map<String, Long> usage(Result result) {
        return Map.of(
                "prompt_tokens",
                result.tokensIn(),
                "completion_tokens",
                result.tokensOut(),
                "total_tokens",
                result.tokensIn() + result.tokensOut());
    }

    private static JsonNode particulars(Result result) {
        return Json.MAPPER
                .<ObjectNode>valueToTree(result)
                .retain(
                        "request_id",
                        "execution_id",
                        "status",
                        "model",
                        "fallback_used",
                        "cached",
                        "flags",
                        "cost_usd");
    }

    private static Answer error(int status, Result result) {
        Map<String, @Nullable String> more = new LinkedHashMap<>();
        more.put("request_id", result.requestId());
        more.put("case_id", result.caseId());
        FailureReason reason = requireNonNull(result.failureReason());
        String code = reason == FailureReason.CONTEXT_OVERFLOW ? "context_length_exceeded" : reason.label();
        String where = result.isFinal() ? "" : " Its case is " + result.caseId() + ".";
        return new ApiError(status, code, result.message() + where, more).answer();
    }

    private static int status(FailureReason reason) {
        return switch (reason) {
            case INVALID_REQUEST, BAD_REQUEST, CONTEXT_OVERFLOW, UNKNOWN_TASK, REJECTED, CANCELLED, SAFETY_REFUSAL ->
                400;
            case BUDGET_EXCEEDED -> 402;

            case RATE_LIMIT, QUOTA -> 429;
            case DEADLINE_EXCEEDED, TIMEOUT -> 504;
            default -> 502;
        };
    }
}
