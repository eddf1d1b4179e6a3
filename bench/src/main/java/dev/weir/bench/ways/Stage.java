package dev.weir.bench.ways;

import com.google.common.collect.Iterables;
import dev.weir.app.runtime.Closer;
import dev.weir.app.runtime.Instance;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.client.Records;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.client.WeirClient;
import dev.weir.model.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** One instance with every way in and out turned on, and a server that plays its registry and its webhook. */
public final class Stage implements AutoCloseable {
    static final String AVRO_SCHEMA = """
            {"type": "record", "name": "R", "fields": [{"name": "request_id", "type": "string"}, {"name": "task_type", "type": "string"}, {"name": "input", "type": "string"}]}""";

    private static final int HTTP_CALLS_AT_ONCE = 2_000;

    final Testbed testbed;
    final WeirClient client;
    final AtomicLong posted = new AtomicLong();
    private final Closer closer = new Closer();
    private final Vertx vertx = Instance.newVertx();
    private final String url;
    private int rounds;

    public Stage(Path jar) throws IOException {
        closer.add(() -> vertx.close().await());
        int port = vertx.createHttpServer()
                .requestHandler(request -> {
                    posted.addAndGet(request.method().equals(HttpMethod.POST) ? 1 : 0);
                    request.response().end(Buffer.buffer(Json.bytes(Map.of("schema", AVRO_SCHEMA))));
                })
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        Setup setup = Setup.EMPTY
                .model("m", "")
                .model("failing", "")
                .task("plain", "models: m")
                .task("failing", "models: failing")
                .task("reviewed", "models: m, review_when: 'true'")
                .task("hooked", "models: m, on_result: 'http://127.0.0.1:" + port + "'");
        this.testbed = closer.add(new Testbed(jar, setup, 0, Set.of()));
        try (Admin admin = testbed.cluster().admin()) {
            admin.createTopics(List.of(new NewTopic("documents", Testbed.PARTITIONS, (short) 1)))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
        Files.writeString(testbed.fleet().config(), """
                schema_registry: {url: 'http://127.0.0.1:%d'}
                sources: [{topic: documents, task: plain, request_id: value.id, input: value.text}]
                """.formatted(port), StandardOpenOption.APPEND);
        testbed.fleet().start(0);
        testbed.fleet().awaitReady(0);
        this.url = testbed.fleet().url(0);

        this.client = closer.add(new WeirClient(testbed.cluster(), Records.JSON));
    }

    /** New ids, in no order. */
    List<String> ids(int count) {
        return new Random(rounds++).longs(count).mapToObj(Long::toHexString).toList();
    }

    /** Runs {@code sending}, and waits until that many more results have come. */
    void untilResults(int count, Runnable sending) {
        try (Tail results = Tail.fromNow(testbed.cluster(), Topic.RESULTS)) {
            sending.run();
            for (int seen = 0; seen < count; seen += Iterables.size(results.poll(Duration.ofMillis(100)))) {
                testbed.fleet().requireAlive();
            }
        }
    }

    /** Posts each body, many at once, and throws unless each answer is a 200. */
    void post(String path, List<String> ids, Function<String, byte[]> body) {
        HttpClient http = vertx.createHttpClient(
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false),
                new PoolOptions().setHttp2MaxSize(HTTP_CALLS_AT_ONCE / 100));
        var options = new RequestOptions().setMethod(HttpMethod.POST).setAbsoluteURI(url + path);
        var room = new Semaphore(HTTP_CALLS_AT_ONCE);
        List<Future<?>> calls = new ArrayList<>();
        for (String id : ids) {
            room.acquireUninterruptibly();
            calls.add(http.request(options)
                    .compose(request -> request.send(Buffer.buffer(body.apply(id)))
                            .expecting(HttpResponseExpectation.SC_OK)
                            .compose(HttpClientResponse::end))
                    .onComplete(ended -> room.release()));
        }
        Future.all(calls).await();
        http.close().await();
    }

    public void weir(String... arguments) {
        testbed.fleet().command(0, arguments);
    }

    @Override
    public void close() {
        closer.close();
    }
}
