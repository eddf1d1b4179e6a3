package dev.weir.bench.peer;

import dev.weir.model.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** One model, in OpenAI's dialect. */
record ChatEndpoint(HttpClient http, URI uri, String model) {
    /** A 429. */
    static final class RateLimited extends RuntimeException {
        /** Zero if the provider did not say. */
        final long waitMs;

        RateLimited(long waitMs) {
            super("HTTP 429", null, false, false);
            this.waitMs = waitMs;
        }
    }

    CompletionStage<String> ask(String prompt) {
        byte[] body =
                Json.bytes(Map.of("model", model, "messages", List.of(Map.of("role", "user", "content", prompt))));
        HttpRequest request = HttpRequest.newBuilder(uri)
                .timeout(Duration.ofMinutes(2))
                .header("content-type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(ChatEndpoint::read);
    }

    private static String read(HttpResponse<String> response) {
        return switch (response.statusCode()) {
            case 200 -> response.body();
            case 429 ->
                throw new RateLimited(response.headers()
                        .firstValueAsLong("retry-after-ms")
                        .orElseGet(() -> 1_000
                                * response.headers()
                                        .firstValueAsLong("retry-after")
                                        .orElse(0)));
            default -> throw new IllegalStateException("HTTP " + response.statusCode());
        };
    }
}
