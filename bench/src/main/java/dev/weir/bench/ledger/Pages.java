package dev.weir.bench.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Fleet;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.connectors.Daemons;
import dev.weir.model.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** The calls that the console's pages make. */
final class Pages {
    private static final List<String> PATHS = List.of(
            "overview?since=15m",
            "overview?since=30d",
            "report?since=30d",
            "executions?limit=50",
            "executions?limit=50&status=failed",
            "executions?limit=50&status=degraded&task=plain",
            "executions?limit=50&task=none&tenant_id=bench",
            "executions?id=0-7",
            "triage?limit=50&approvals=false",
            "triage?limit=50&reason=approval_required",
            "dlq");

    private final HttpClient http = HttpClient.newHttpClient();
    private final Fleet fleet;
    private final String url;

    Pages(Testbed testbed) {
        this.fleet = testbed.fleet();
        this.url = fleet.url(0);
    }

    /** With the overview open, and a scrape as often as it refreshes. */
    double whileOpen(DoubleSupplier work) {
        ScheduledExecutorService timer = Daemons.timer("console");
        ScheduledFuture<?> looking = timer.scheduleWithFixedDelay(
                () -> List.of("/v1/overview?since=15m", "/metrics").forEach(this::read), 0, 2, TimeUnit.SECONDS);
        try {
            double result = work.getAsDouble();
            if (looking.isDone()) {
                throw new IllegalStateException("the overview or the metrics could not be read under load");
            }
            return result;
        } finally {
            timer.shutdownNow();
        }
    }

    void awaitLedger() {
        Wait.until("the ledger", () -> get("/v1/report").statusCode() == 200);
    }

    List<Finding> time(long executions) {
        JsonNode reports = tree("/v1/report?since=30d").path("data");
        long accepted = reports.path(reports.size() - 1).path("accepted").asLong();
        List<Finding> findings = new ArrayList<>(List.of(Finding.of(
                "the ledger has every execution", accepted == executions, "%,d of %,d", accepted, executions)));
        String story = "executions/"
                + tree("/v1/executions?id=0-7").at("/data/0/execution_id").asText();
        Stream.concat(PATHS.stream(), Stream.of(story))
                .forEach(path -> findings.add(
                        withinASecond(path.equals(story) ? "executions/ID" : path, () -> read("/v1/" + path))));
        // The first command after a build saves its classes.
        fleet.command(0, "report");
        findings.add(withinASecond("weir report, with its JVM's start", () -> fleet.command(0, "report")));
        return findings;
    }

    private static Finding withinASecond(String what, Runnable call) {
        long slowest = 0;
        for (int round = 0; round < 3; round++) {
            Stopwatch watch = Stopwatch.createStarted();
            call.run();
            slowest = Math.max(slowest, watch.elapsed().toMillis());
        }
        return Finding.of(what + " within a second", slowest < 1_000, "%,d ms, the slowest of three", slowest);
    }

    private JsonNode tree(String path) {
        return Json.read(read(path), JsonNode.class);
    }

    private byte[] read(String path) {
        HttpResponse<byte[]> response = get(path);
        if (response.statusCode() != 200) {
            throw new IllegalStateException(path + " answered " + response.statusCode());
        }
        return response.body();
    }

    private HttpResponse<byte[]> get(String path) {
        return http.sendAsync(
                        HttpRequest.newBuilder(URI.create(url + path)).build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
    }
}
