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
import dev.weir.model.Event;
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
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Submits requests, and tells what has become of them. */
record RequestsApi(Operations operations) {
    private static final int LONGEST_COMMENT = 4_000;
    private static final Executor LOOKS = Daemons.pool("weir-long-poll", 2);

    private record Pending(
            String requestId,
            @Nullable String tenantId,
            String status,
            @JsonProperty("final") boolean isFinal) {}

    private record Opinion(
            int score, @Nullable String comment, @Nullable String by) {}

    private record Cancellation(@Nullable String by) {}

    void addTo(Routes sending, Routes waiting) {
        sending.post("/v1/requests", this::submit, Role.SUBMIT);
        waiting.get("/v1/requests/:id", this::result, Role.SUBMIT, Role.REVIEW);
        waiting.get("/v1/requests/:id/story", this::story, Role.REVIEW);
        waiting.post("/v1/requests/:id/cancel", this::cancel, Role.SUBMIT);
        waiting.post("/v1/requests/:id/feedback", this::feedback, Role.SUBMIT, Role.REVIEW);
    }

    private CompletableFuture<Answer> submit(Exchange exchange) {
        Duration wait = exchange.waitTime();
        Admission.Admitted request =
                operations.admission().admit(exchange.body(), exchange.caller().tenant());
        Submission sent = operations.submit(request, exchange.recordHeaders(), !wait.isZero());
        String location = location(request.requestId(), request.tenantId(), sent.receipt());
        Answer pending = pending(request.requestId(), request.tenantId()).with("location", location);
        CompletableFuture<Answer> answer = wait.isZero()
                ? pending.now()
                : sent.result()
                        .thenApply(result -> result.isFinal()
                                ? Answer.json(200, result)
                                : Answer.json(202, result).with("location", location))
                        .completeOnTimeout(pending, wait.toMillis(), TimeUnit.MILLISECONDS);
        var _ = answer.acceptEither(
                exchange.abandoned().thenApply(gone -> pending),
                first -> sent.result().cancel(false));
        return sent.stored().thenCompose(stored -> answer);
    }

    /** With a receipt, a request that is stored and not yet accepted is pending and not unknown. */
    private CompletableFuture<Answer> result(Exchange exchange) {
        String tenant = exchange.tenant(exchange.query("tenant_id"));
        return watch(exchange, exchange.waitTime(), Execution::hasEnded).thenApply(latest -> {
            if (latest.isEmpty() && exchange.query("receipt") == null) {
                throw notFound();
            }
            return latest.filter(execution -> execution.result() != null)
                    .map(execution -> Answer.json(execution.hasEnded() ? 200 : 202, requireNonNull(execution.result())))
                    .orElseGet(() -> pending(exchange.path("id"), tenant));
        });
    }

    /** The request's latest execution, once that is as wanted or the time is up. */
    private CompletableFuture<Optional<Execution>> watch(
            Exchange exchange, Duration wait, Predicate<Execution> wanted) {
        Instant until = Instant.now().plus(wait);
        String tenant = exchange.tenant(exchange.query("tenant_id"));
        String id = exchange.path("id");
        String receipt = exchange.query("receipt");
        return lookUntil(
                operations.latest(tenant, id, receipt),
                () -> operations.latestSeen(tenant, id, receipt),
                latest -> latest.filter(wanted).isPresent()
                        || !Instant.now().isBefore(until)
                        || exchange.abandoned().isDone());
    }

    private <T> CompletableFuture<T> lookUntil(T seen, Supplier<T> look, Predicate<T> enough) {
        return enough.test(seen)
                ? CompletableFuture.completedFuture(seen)
                : operations.reading().nextTurn().thenComposeAsync(turn -> lookUntil(look.get(), look, enough), LOOKS);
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
        if (exchange.query("receipt") != null
                && watch(exchange, Operations.PATIENCE, accepted -> true).join().isEmpty()) {
            throw new ApiError(
                    503,
                    "not_accepted",
                    "The request still waits to be accepted, and cannot be cancelled before that. Try again.");
        }
        return operations.cancel(
                        exchange.tenant(exchange.query("tenant_id")), exchange.path("id"), by, Operations.PATIENCE)
                ? Answer.ok(Map.of("status", "cancelled"))
                : Answer.stored();
    }

    private CompletableFuture<Answer> feedback(Exchange exchange) {
        Opinion opinion = exchange.read(Opinion.class);
        if (Math.abs(opinion.score()) != 1) {
            throw ApiError.invalid("score must be 1 for a good result, or -1 for a bad one.");
        }
        if (opinion.comment() != null && opinion.comment().length() > LONGEST_COMMENT) {
            throw ApiError.invalid("comment may have " + LONGEST_COMMENT + " characters.");
        }
        Execution execution = operations
                .latest(exchange.tenant(exchange.query("tenant_id")), exchange.path("id"), null)
                .orElseThrow(RequestsApi::notFound);
        operations.rate(execution, new Event.Feedback(opinion.score(), opinion.comment()), exchange.by(opinion.by()));
        return Answer.stored();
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
