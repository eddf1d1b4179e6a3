package dev.weir.app.http;

import static java.util.Objects.requireNonNullElse;

import dev.weir.app.ops.Decision;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Words;
import dev.weir.ledger.Cases;
import dev.weir.model.JsonText;
import dev.weir.policy.config.HttpSettings.Role;
import dev.weir.policy.protocol.RunMessage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lists cases, and takes decisions on them. */
record TriageApi(Operations operations) {
    private record Page(List<JsonText> data, @Nullable String next) {}

    private record Approval(
            @Nullable JsonText output,
            @Nullable JsonText arguments,
            @Nullable String by) {}

    private record Rejection(
            @Nullable String reason, @Nullable String by) {}

    private record Retry(@Nullable String note, @Nullable String by) {}

    void addTo(Routes routes) {
        routes.get("/v1/triage", this::list, Role.REVIEW);
        routes.get("/v1/triage/:case", this::show, Role.REVIEW);
        routes.post(
                "/v1/triage/:case/approve",
                exchange -> {
                    Approval approval = exchange.read(Approval.class);
                    JsonText output = approval.output();
                    // A string is the answer as a model would write it, which for a task of plain text is no JSON.
                    String text = output == null ? null : output.unquoted();
                    return decide(
                            exchange,
                            new Decision(
                                    RunMessage.Action.APPROVE,
                                    exchange.by(approval.by()),
                                    text,
                                    approval.arguments() == null
                                            ? null
                                            : approval.arguments().unquoted()));
                },
                Role.REVIEW);
        routes.post(
                "/v1/triage/:case/reject",
                exchange -> {
                    Rejection rejection = exchange.read(Rejection.class);
                    return decide(
                            exchange,
                            new Decision(RunMessage.Action.REJECT, exchange.by(rejection.by()), rejection.reason()));
                },
                Role.REVIEW);
        routes.post(
                "/v1/triage/:case/retry",
                exchange -> {
                    Retry retry = exchange.read(Retry.class);
                    return decide(
                            exchange, new Decision(RunMessage.Action.RETRY, exchange.by(retry.by()), retry.note()));
                },
                Role.REVIEW);
    }

    private CompletableFuture<Answer> list(Exchange exchange) {
        int limit = exchange.limit();

        var filter = new Cases.Filter(
                exchange.query("task"),
                exchange.tenant(exchange.query("tenant_id")),
                Words.reason(exchange.query("reason")),
                "false".equals(exchange.query("approvals")));
        List<Cases.Case> cases = operations.openCases(filter, requireNonNullElse(exchange.query("after"), ""), limit);
        String last = cases.isEmpty() ? null : cases.getLast().caseId();
        boolean more = last != null && !operations.openCases(filter, last, 1).isEmpty();
        return Answer.ok(new Page(cases.stream().map(Cases.Case::body).toList(), more ? last : null));
    }

    private CompletableFuture<Answer> show(Exchange exchange) {
        Cases.Case found =
                operations.caseOf(exchange.path("case"), exchange.caller().tenant());
        if (!found.isOpen()) {
            throw new ApiError(410, "decided", "The case has been decided.");
        }
        return Answer.ok(found.body());
    }

    private CompletableFuture<Answer> decide(Exchange exchange, Decision decision) {

        return operations
                .decide(
                        operations.caseOf(
                                exchange.path("case"), exchange.caller().tenant()),
                        decision,
                        Operations.PATIENCE)
                .map(Answer::ok)
                .orElseGet(Answer::stored);
    }
}
