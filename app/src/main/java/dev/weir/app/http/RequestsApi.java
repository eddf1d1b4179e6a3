package dev.weir.app.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.escape.Escaper;
import com.google.common.net.UrlEscapers;
import dev.weir.app.ops.Admission;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Story;
import dev.weir.client.Submission;
import dev.weir.connectors.Daemons;
import dev.weir.ledger.Execution;
import dev.weir.policy.config.HttpSettings.Role;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Submits requests, and tells what has become of them. */
record RequestsApi(Operations operations) {
    /** How long a command waits for the instance that applies it. */
    static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Executor NEXT_LOOK =
            CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS, Daemons.pool("weir-long-poll", 4));

    private record Pending(
            String requestId,
            @Nullable String tenantId,
            String status,
            @JsonProperty("final") boolean isFinal) {}

    private record Cancellation(@Nullable String by) {}

    void addTo(Routes routes) {
        routes.post("/v1/requests", this::submit, Role.SUBMIT);
        routes.get(
                "/v1/requests/:id",
                exchange -> result(exchange, Instant.now().plus(exchange.waitTime())),
                Role.SUBMIT,
                Role.REVIEW);
        routes.get("/v1/requests/:id/story", this::story, Role.REVIEW);
        routes.post("/v1/requests/:id/cancel", this::cancel, Role.SUBMIT);
    }

    private CompletableFuture<Answer> submit(Exchange exchange) {
        Duration wait = exchange.waitTime();
        Admission.Admitted request =
                operations.admission().admit(exchange.body(), exchange.caller().tenant());
        Submission sent = operations.submit(request, exchange.traceHeaders(), !wait.isZero());
        String location = location(request.requestId(), request.tenantId(), sent.receipt());
        Answer pending = pending(request.requestId(), request.tenantId()).with("location", location);
        CompletableFuture<Answer> answer = wait.isZero()
                ? pending.now()
                : sent.result()
                        .thenApply(result -> result.isFinal()
                                ? Answer.json(200, result)
                                : Answer.json(202, result).with("location", location))
                        .completeOnTimeout(pending, wait.toMillis(), TimeUnit.MILLISECONDS);
        var unused = answer.acceptEither(
                exchange.abandoned().thenApply(gone -> pending),
                first -> sent.result().cancel(false));
        return sent.stored().thenCompose(stored -> answer);
    }

    /** With a receipt, a request that is stored and not yet accepted is pending and not unknown. */
    private CompletableFuture<Answer> result(Exchange exchange, Instant until) {
        String id = exchange.path("id");
        String tenant = exchange.tenant(exchange.query("tenant_id"));
        String receipt = exchange.query("receipt");
        Optional<Execution> latest = operations.latest(tenant, id, receipt);
        if (latest.isPresent() && latest.get().hasEnded()) {
            return Answer.ok(requireNonNull(latest.get().result()));
        }
        if (Instant.now().isBefore(until) && !exchange.abandoned().isDone()) {
            return CompletableFuture.completedFuture(exchange).thenComposeAsync(same -> result(same, until), NEXT_LOOK);
        }
        if (latest.isEmpty() && receipt == null) {
            throw notFound();
        }
        return latest.map(Execution::result)
                .map(inReview -> Answer.json(202, inReview))
                .orElseGet(() -> pending(id, tenant))
                .now();
    }

    private CompletableFuture<Answer> story(Exchange exchange) {
        String tenant = exchange.tenant(exchange.query("tenant_id"));
        List<Story> stories = operations.executions(exchange.path("id")).stream()
                .filter(execution -> Objects.equals(tenant, execution.tenantId()))
                .map(operations::story)
                .toList();
        if (stories.isEmpty()) {
            throw notFound();
        }
        return Answer.ok(Map.of("data", stories));
    }

    private CompletableFuture<Answer> cancel(Exchange exchange) {
        String by = exchange.by(exchange.read(Cancellation.class).by());
        return operations
                        .cancel(exchange.tenant(exchange.query("tenant_id")), exchange.path("id"), by, PATIENCE)
                        .isPresent()
                ? Answer.ok(Map.of("status", "cancelled"))
                : Answer.stored();
    }

    static String location(String requestId, @Nullable String tenant, String receipt) {
        Escaper query = UrlEscapers.urlFormParameterEscaper();
        return "/v1/requests/" + query.escape(requestId).replace("+", "%20") + "?receipt=" + receipt
                + (tenant == null ? "" : "&tenant_id=" + query.escape(tenant));
    }

    private static Answer pending(String requestId, @Nullable String tenant) {
        return Answer.json(202, new Pending(requestId, tenant, Execution.PENDING, false));
    }

    private static ApiError notFound() {
        return new ApiError(404, "not_found", "There is no such request. If it has a tenant, give tenant_id.");
    }
}
