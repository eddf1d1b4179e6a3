package dev.weir.app.http;

import dev.weir.app.ops.Operations;
import dev.weir.policy.config.HttpSettings.Role;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Shows and switches the models' circuits. */
record CircuitsApi(Operations operations) {
    void addTo(Routes routes) {
        routes.get("/v1/circuits", exchange -> Answer.ok(Map.of("data", operations.circuits())), Role.OBSERVE);
        routes.post("/v1/circuits/:model/open", exchange -> set(exchange, true));
        routes.post("/v1/circuits/:model/close", exchange -> set(exchange, false));
    }

    private CompletableFuture<Answer> set(Exchange exchange, boolean open) {
        exchange.requireEveryTenant();

        String model = exchange.path("model");
        return operations.switchCircuit(model, open, Operations.PATIENCE)
                ? Answer.ok(operations.circuits().stream()
                        .filter(status -> status.model().equals(model))
                        .findAny()
                        .orElseThrow())
                : Answer.stored();
    }
}
