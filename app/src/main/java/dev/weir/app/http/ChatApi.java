package dev.weir.app.http;

import dev.weir.app.input.ChatRequest;
import dev.weir.app.ops.Admission;
import dev.weir.app.ops.Operations;
import dev.weir.client.Submission;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.HttpSettings.Role;
import dev.weir.policy.request.InvalidRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** OpenAI's chat completions, where a model is a task. */
record ChatApi(Config config, Operations operations) {
    /** Just under the ten minutes after which OpenAI's SDKs give up and ask again. */
    private static final Duration LONGEST = Duration.ofSeconds(590);

    void addTo(Routes routes) {
        routes.post("/v1/chat/completions", this::complete, Role.SUBMIT);
        routes.get(
                "/v1/models",
                exchange -> Answer.ok(Map.of(
                        "object",
                        "list",
                        "data",
                        config.tasks().keySet().stream().map(ChatApi::model).toList())),
                Role.SUBMIT);
        routes.get("/v1/models/:task", exchange -> Answer.ok(model(task(exchange.path("task")))), Role.SUBMIT);
    }

    private CompletableFuture<Answer> complete(Exchange exchange) throws IOException, InvalidRequest {
        ChatRequest chat = ChatRequest.of(exchange.read(JsonText.class));
        String task = task(chat.model());
        String key = exchange.headers().get("idempotency-key");
        Admission.Admitted request = operations
                .admission()
                .admit(Json.bytes(chat.request(task, key)), exchange.caller().tenant());
        Submission sent = operations.submit(request, exchange.recordHeaders(), true);
        var replies = new ChatReplies(task, chat.streams(), chat.streamsUsage());
        String location = RequestsApi.location(request.requestId(), request.tenantId(), sent.receipt());
        var _ = exchange.abandoned().thenRun(() -> sent.result().cancel(false));
        return sent.result()
                .orTimeout(LONGEST.toMillis(), TimeUnit.MILLISECONDS)
                .handle((result, fault) -> {
                    if (fault == null) {
                        return replies.to(result, location);
                    }
                    if (key == null && (fault instanceof TimeoutException || fault instanceof CancellationException)) {
                        // With no key, nobody can come back for the answer.
                        operations.abandon(request, sent);
                    }
                    return fault instanceof TimeoutException
                            ? new ApiError(504, "deadline_exceeded", "No answer was ready in time.").answer()
                            : exchange.abandoned().isDone()
                                    ? Answer.json(499, Map.of())
                                    : ApiError.of(fault).answer();
                });
    }

    private String task(@Nullable String model) {
        if (model == null || !config.tasks().containsKey(model)) {
            throw new ApiError(
                    404,
                    "model_not_found",
                    "model must name a task: "
                            + String.join(", ", config.tasks().keySet()) + ".");
        }
        return model;
    }

    private static Map<String, Object> model(String task) {
        return Map.of("id", task, "object", "model", "created", 0, "owned_by", "weir");
    }
}
