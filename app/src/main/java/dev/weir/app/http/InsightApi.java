package dev.weir.app.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Overview;
import dev.weir.app.ops.Words;
import dev.weir.ledger.Execution;
import dev.weir.ledger.Search;
import dev.weir.model.Result;
import dev.weir.policy.config.HttpSettings.Role;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums, search and one execution's story: what the console reads. */
record InsightApi(Operations operations) {
    private static final Set<String> STATUSES = Stream.concat(
                    Stream.of(Execution.PENDING),
                    Stream.of(Result.Status.values()).map(Result.Status::label))
            .collect(Collectors.toCollection(LinkedHashSet::new));

    private record Caller(String name, Role role, @Nullable String tenantId) {}

    void addTo(Routes routes) {
        routes.get(
                "/v1/me",
                exchange -> Answer.ok(new Caller(
                        exchange.caller().name(),
                        exchange.caller().role(),
                        exchange.caller().tenant())),
                Role.values());
        routes.get("/v1/overview", this::overview, Role.REVIEW, Role.OBSERVE);
        routes.get(
                "/v1/report",
                exchange -> Answer.ok(
                        Map.of("data", operations.insight().report(since(exchange, "24h"), exchange.query("task")))),
                Role.REVIEW,
                Role.OBSERVE);
        routes.get("/v1/executions", this::search, Role.REVIEW);
        routes.get("/v1/executions/:id", this::story, Role.REVIEW);
    }

    private static Instant since(Exchange exchange, String usual) {
        exchange.requireEveryTenant();
        return requireNonNull(Words.since(requireNonNullElse(exchange.query("since"), usual), Instant.now()));
    }

    private CompletableFuture<Answer> overview(Exchange exchange) {
        Overview overview = operations.insight().overview(since(exchange, "1h"), exchange.query("task"));
        return Answer.ok(exchange.caller().role() == Role.OBSERVE ? overview.withoutErrors() : overview);
    }

    private CompletableFuture<Answer> search(Exchange exchange) {
        String status = exchange.query("status");
        if (status != null && !STATUSES.contains(status)) {
            throw ApiError.invalid("status must be one of " + String.join(", ", STATUSES) + ".");
        }
        var filter = new Search.Filter(
                exchange.query("id"),
                status,
                Words.reason(exchange.query("reason")),
                exchange.query("task"),
                exchange.tenant(exchange.query("tenant_id")));
        return Answer.ok(operations.insight().search(filter, exchange.query("before"), exchange.limit()));
    }

    private CompletableFuture<Answer> story(Exchange exchange) {
        String tenant = exchange.caller().tenant();
        return operations
                .execution(exchange.path("id"))
                .filter(execution -> tenant == null || tenant.equals(execution.tenantId()))
                .map(operations::story)
                .map(Answer::ok)
                .orElseThrow(() -> new ApiError(404, "not_found", "There is no such execution."));
    }
}
