package dev.weir.bench.peer;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Requests;
import dev.weir.model.Result;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;

/** Two instances of a service that calls a model through Resilience4j. They share nothing, and take half the load each. */
public final class Peer {
    public static final int INSTANCES = 2;

    public static final String DESCRIPTION = """
            Resilience4j runs at the same time as Weir, against its own copy of the provider, as two instances that share
            nothing and hold their requests in memory. Each has Weir's numbers: 3 attempts through faults and 10 through
            429s, pauses from 2 s, x2, jitter 0.3; a breaker that opens on 5 faults for as long as Weir's, with 1 trial call.
            In its favour: it obeys Retry-After, a 429 does not count against the breaker, a request waits for an open
            breaker without losing an attempt, its concurrency suits the drill, and its RateLimiter has half of a configured
            limit, with tokens turned into calls by their true count.
            """;

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Peer() {}

    /** Returns at once. The name of the requests' task is taken as the model's. */
    public static Batch start(
            String baseUrl, Requests requests, int count, Tuning tuning, Duration probeAfter, Duration reopenFor) {
        var batch = new Batch(count);
        var endpoint = new ChatEndpoint(HTTP, URI.create(baseUrl + "/chat/completions"), requests.task());
        for (int instance = 0; instance < INSTANCES; instance++) {
            var guard = new Guard(tuning, probeAfter, reopenFor);
            Queue<Integer> backlog = new ConcurrentLinkedQueue<>();
            for (int index = instance; index < count; index += INSTANCES) {
                batch.sent(index);
                backlog.add(index);
            }
            for (int worker = 0; worker < tuning.concurrency(); worker++) {
                work(backlog, batch, index -> guard.call(() -> endpoint.ask(requests.prompt("peer-" + index))));
            }
        }
        return batch;
    }

    private static void work(Queue<Integer> backlog, Batch batch, IntFunction<CompletionStage<String>> call) {
        Integer index = backlog.poll();
        if (index != null) {
            call.apply(index)
                    .whenCompleteAsync(
                            (answer, fault) -> {
                                batch.answered(
                                        index,
                                        fault == null ? Result.Status.SUCCESS : Result.Status.FAILED,
                                        null,
                                        batch.startedAt());
                                work(backlog, batch, call);
                            },
                            Guard.TIMER);
        }
    }
}
