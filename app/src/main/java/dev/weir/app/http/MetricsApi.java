package dev.weir.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.signals.Metrics;
import dev.weir.policy.config.HttpSettings.Role;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Serves Prometheus. */
record MetricsApi(Metrics metrics) {
    void addTo(Routes routes) {
        routes.get("/metrics", this::scrape, Role.OBSERVE);
    }

    private CompletableFuture<Answer> scrape(Exchange exchange) {
        exchange.requireEveryTenant();
        return new Answer(
                        200,
                        Map.of("content-type", Metrics.CONTENT_TYPE),
                        metrics.scrape().getBytes(UTF_8))
                .now();
    }
}
