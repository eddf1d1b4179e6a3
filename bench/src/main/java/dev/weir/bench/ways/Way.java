package dev.weir.bench.ways;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Wait;
import dev.weir.model.Json;
import dev.weir.model.Request;
import dev.weir.simulator.Response;
import dev.weir.simulator.Scenario;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A way in or out, as the steps that a user would time. One that submits is timed until its last result. */
public enum Way {
    TOPIC {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) {
            steps.time(
                    "requests topic, JSON",
                    () -> produce(
                            stage, REQUESTS, ids, id -> request("plain", id).json()));
        }
    },
    AVRO {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) {
            steps.time("requests topic, Avro", () -> produce(stage, REQUESTS, ids, Way::avro));
        }
    },
    SOURCE {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) {
            steps.time(
                    "A source",
                    () -> produce(stage, "documents", ids, id -> Json.bytes(Map.of("id", id, "text", prompt(id)))));
        }
    },
    CLIENT {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) {
            for (String step : List.of("Java client", "Java client, repeats")) {
                steps.time(
                        step,
                        () -> ids.stream()
                                .map(id -> stage.client.submit(request("plain", id)))
                                .toList()
                                .forEach(CompletableFuture::join));
            }
        }
    },
    HTTP {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) {
            steps.time(
                    "POST /v1/requests?wait",
                    () -> stage.post(
                            "/v1/requests?wait=5m",
                            ids,
                            id -> request("plain", id).json()));
            steps.time(
                    "POST /v1/chat/completions",
                    () -> stage.post(
                            "/v1/chat/completions",
                            ids,
                            id -> Json.bytes(Map.of(
                                    "model",
                                    "plain",
                                    "messages",
                                    List.of(Map.of("role", "user", "content", prompt(id)))))));
        }
    },
    COMMANDS {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) throws IOException {
            Path file = Files.write(
                    stage.testbed.folder().resolve("rows.jsonl"),
                    Lists.transform(ids, id -> new String(request("plain", id).json(), UTF_8)));
            steps.time("submit --wait", () -> stage.weir("submit", file.toString(), "--wait"));
            steps.time("results", () -> stage.weir("results", "--limit", String.valueOf(ids.size())));
            steps.time("show", () -> stage.weir("show", ids.getFirst()));
        }
    },
    WEBHOOK {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) {
            long expected = stage.posted.get() + ids.size();
            steps.time("on_result", () -> {
                produce(stage, REQUESTS, ids, id -> request("hooked", id).json());
                Wait.until("every post", () -> stage.posted.get() >= expected);
            });
        }
    },
    DLQ {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) {
            stage.testbed.provider().play("failing", call -> Response.unauthorized());
            produce(stage, REQUESTS, ids, id -> request("failing", id).json());
            stage.testbed.provider().play("failing", Scenario.HEALTHY.script());
            steps.time("dlq list", () -> stage.weir("dlq", "list"));
            steps.time(
                    "dlq replay --rate 100000",
                    () -> stage.untilResults(
                            ids.size(), () -> stage.weir("dlq", "replay", "--all", "--rate", "100000")));
        }
    },
    TRIAGE {
        @Override
        void run(Stage stage, List<String> ids, Steps steps) {
            produce(
                    stage,
                    REQUESTS,
                    ids.subList(1, ids.size()),
                    id -> request("reviewed", id).json());
            String caseId = requireNonNull(stage.client
                    .submit(request("reviewed", ids.getFirst()))
                    .join()
                    .caseId());
            steps.time("triage list", () -> stage.weir("triage", "list"));
            steps.time("triage approve, one of them", () -> stage.weir("triage", "approve", caseId));
        }
    };

    private static final String REQUESTS = "weir.requests";
    private static final String TEXT = Requests.words(2_030);

    abstract void run(Stage stage, List<String> ids, Steps steps) throws IOException;

    record Steps(Map<String, Duration> times) {
        void time(String step, Runnable work) {
            Stopwatch watch = Stopwatch.createStarted();
            work.run();
            times.put(step, watch.elapsed());
        }
    }

    public Map<String, Duration> time(Stage stage, int count) throws IOException {
        var steps = new Steps(new LinkedHashMap<>());
        run(stage, stage.ids(count), steps);
        return steps.times();
    }

    private static String prompt(String id) {
        return id + " " + TEXT;
    }

    private static Request request(String task, String id) {
        return Request.of(task, prompt(id)).id(id);
    }

    private static void produce(Stage stage, String topic, List<String> ids, Function<String, byte[]> value) {
        stage.untilResults(
                ids.size(),
                () -> ids.forEach(id -> {
                    var _ = stage.client.store(new ProducerRecord<>(topic, id.getBytes(UTF_8), value.apply(id)));
                }));
    }

    /** Of {@link Stage#AVRO_SCHEMA}. */
    private static byte[] avro(String id) {
        var bytes = new ByteArrayOutputStream();
        try {
            bytes.write(new byte[] {0, 0, 0, 0, 1});
            Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
            for (String field : List.of(id, "plain", prompt(id))) {
                out.writeString(field);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
