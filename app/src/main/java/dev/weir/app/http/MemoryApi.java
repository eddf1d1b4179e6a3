package dev.weir.app.http;

import dev.weir.app.ops.Forgetting;
import dev.weir.app.ops.Operations;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Forgets a session or a user. */
record MemoryApi(Operations operations) {
    private record Subject(
            @Nullable String tenantId,
            @Nullable String sessionId,
            @Nullable String userId) {}

    void addTo(Routes routes) {
        routes.post("/v1/forget", this::forget);
    }

    private CompletableFuture<Answer> forget(Exchange exchange) {
        Subject subject = exchange.read(Subject.class);
        var forgetting = new Forgetting(exchange.tenant(subject.tenantId()), subject.sessionId(), subject.userId());
        Forgetting.Done done = operations.forget(forgetting, Operations.PATIENCE);
        return CompletableFuture.completedFuture(Answer.json(done.applied() ? 200 : 202, done));
    }
}
