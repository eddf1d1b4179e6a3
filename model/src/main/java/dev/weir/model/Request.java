package dev.weir.model;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A record of the {@code requests} topic, for a Java program to build. Immutable. */
public final class Request {
    private final Map<String, Object> fields;

    private Request(Map<String, Object> fields) {
        this.fields = fields;
    }

    /** {@code input} is text, or anything that Jackson can write as JSON. The request has a random id. */
    public static Request of(String task, Object input) {
        return forTask(task).with("input", input);
    }

    /** {@code messages} are in OpenAI's form. */
    public static Request ofMessages(String task, List<?> messages) {
        return forTask(task).with("messages", messages);
    }

    /** An id of your own makes it safe to submit the request again. */
    public Request id(String requestId) {
        return with("request_id", requestId);
    }

    public Request tenant(String tenantId) {
        return with("tenant_id", tenantId);
    }

    /** For a task with memory, whose sessions' requests run in the order of their submission. */
    public Request session(String sessionId) {
        return with("session_id", sessionId);
    }

    public Request user(String userId) {
        return with("user_id", userId);
    }

    /** Returned untouched in the result. */
    public Request metadata(Object metadata) {
        return with("metadata", metadata);
    }

    public Request priority(Priority priority) {
        return with("priority", priority);
    }

    public Request maxLatency(Duration limit) {
        return with("max_latency_ms", limit.toMillis());
    }

    public Request maxCostUsd(BigDecimal limit) {
        return with("max_cost_usd", limit);
    }

    /** Sets any field, by its name in JSON. */
    public Request with(String field, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(fields);
        more.put(field, value instanceof String ? value : new JsonText(Json.text(value)));
        return new Request(more);
    }

    public String id() {
        return requireNonNull(fields.get("request_id")).toString();
    }

    public @Nullable String tenant() {
        return Objects.toString(fields.get("tenant_id"), null);
    }

    public @Nullable String session() {
        return Objects.toString(fields.get("session_id"), null);
    }

    public byte[] json() {
        return Json.bytes(fields);
    }

    private static Request forTask(String task) {
        return new Request(Map.of("task_type", task)).id(UUID.randomUUID().toString());
    }
}
