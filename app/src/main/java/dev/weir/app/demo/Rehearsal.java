package dev.weir.app.demo;

import dev.weir.app.CannotRun;
import dev.weir.app.http.Service;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A few seconds of an instance's usual work, from which the JVM learns what to prepare for later starts. */
public final class Rehearsal {
    /** Enough for a retry, a correction, a case, a cached answer and an agent. */
    private static final int REQUESTS = 60;

    private static final List<String> PAGES = List.of("/health/ready", "/metrics", "/v1/overview", "/v1/executions");

    private Rehearsal() {}

    public static void run(CompletableFuture<?> stop) throws IOException, ConfigException {
        BothExamples.serve(0, _ -> {}, stop, Rehearsal::work);
    }

    private static void work(Service service) throws IOException {
        if (!service.start()) {
            throw new CannotRun("The warm-up ended before its pipeline was ready.");
        }
        URI base = URI.create(service.url());
        try (var http = HttpClient.newHttpClient()) {
            sendAll(
                    http,
                    Stream.generate(new Traffic()::next)
                            .limit(REQUESTS)
                            .map(request -> HttpRequest.newBuilder(base.resolve("/v1/requests?wait=5s"))
                                    .header("Content-Type", "application/json")
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(request))));
            sendAll(http, PAGES.stream().map(page -> HttpRequest.newBuilder(base.resolve(page))));
        }
    }

    private static void sendAll(HttpClient http, Stream<HttpRequest.Builder> requests) {
        requests.map(request -> http.sendAsync(
                        request.version(HttpClient.Version.HTTP_1_1).build(), HttpResponse.BodyHandlers.discarding()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
