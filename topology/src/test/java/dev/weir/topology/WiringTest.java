package dev.weir.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.RecordWriter;
import dev.weir.client.Topic;
import dev.weir.model.DeadLetter;
import dev.weir.model.Json;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Limits;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.host.Codec;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.PerfLevel;
import org.rocksdb.RocksDB;

class WiringTest {
    private static final Instant NOW = Instant.parse("2026-03-10T12:00:00Z");

    private final Cluster cluster = new Cluster("unused:1", "weir.", Map.of(), Limits.DEFAULT.recordBytes());
    private TopologyTestDriver driver;

    @BeforeEach
    void start(@TempDir Path state) throws ConfigException {
        start(state, "{}");
    }

    private void start(Path state, String model) throws ConfigException {
        Config config = ConfigLoader.parse(
                "providers: {p: {base_url: 'http://127.0.0.1:1'}}\nmodels: {m: " + model + "}\ntasks: {t: {models: m}}",
                state,
                Map.of());
        var layout =
                new Layout(1, 1, Stream.of(Topic.values()).collect(Collectors.toMap(topic -> topic, topic -> 300_000)));
        var settings = new Properties();
        settings.put(StreamsConfig.STATE_DIR_CONFIG, state.toString());
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
        driver = new TopologyTestDriver(
                Wiring.of(config, cluster, layout, RecordWriter.JSON, (event, headers) -> {}, () -> new Random(1)),
                settings,
                NOW);
    }

    @AfterEach
    void stop() {
        driver.close();
    }

    private void produce(Topic topic, TestRecord<byte[], byte[]> record) {
        driver.createInputTopic(cluster.name(topic), new ByteArraySerializer(), new ByteArraySerializer())
                .pipeInput(record);
    }

    private List<TestRecord<byte[], byte[]>> read(Topic topic) {
        return driver.createOutputTopic(cluster.name(topic), new ByteArrayDeserializer(), new ByteArrayDeserializer())
                .readRecordsToList();
    }

    /** In several rounds, since not each is due for a commit. The driver has no consumer, whose poll would begin one. */
    private void pass(Duration time) {
        for (int round = 0; round < 4; round++) {
            var _ = CommitPace.ofThisThread().beginPoll(0);
            driver.advanceWallClockTime(time.dividedBy(4));
        }
    }

    private void answerTheAttempt(Outcome outcome, String text) {
        pass(Duration.ofMillis(200));
        List<TestRecord<byte[], byte[]>> attempts = read(Topic.ATTEMPTS);
        assertThat(attempts).hasSize(1);
        Job job = Codec.decode(attempts.getFirst().value(), Job.class);
        Draft draft = text == null
                ? null
                : new Draft("m", "m", text, null, null, outcome, List.of(), false, false, Draft.Kind.ANSWER, null);
        var reply = new RunMessage.Classified(
                job.watched().orElseThrow(),
                outcome,
                200,
                List.of(),
                draft,
                null,
                null,
                NOW.toEpochMilli(),
                1,
                0,
                null,
                Reply.Circumstance.NONE,
                false);
        produce(Topic.CLASSIFIED, new TestRecord<>(attempts.getFirst().key(), Codec.encode(reply)));
    }

    private static TestRecord<byte[], byte[]> request(String key, String json) {
        var headers = new RecordHeaders()
                .add("traceparent", "00-1".getBytes(UTF_8))
                .add("authorization", "secret".getBytes(UTF_8));
        return new TestRecord<>(key == null ? null : key.getBytes(UTF_8), json.getBytes(UTF_8), headers, Instant.EPOCH);
    }

    @Test
    void aResultCarriesItsRequestsKeyAndTraceHeadersAndTodaysTimestamp() {
        produce(Topic.REQUESTS, request("customer-7", "{\"request_id\": \"a\", \"input\": \"hi\"}"));
        answerTheAttempt(Outcome.SUCCESS, "fine");

        assertThat(read(Topic.RESULTS)).singleElement().satisfies(result -> {
            assertThat(result.key()).asString(UTF_8).isEqualTo("customer-7");
            assertThat(result.headers()).extracting(header -> header.key()).containsExactly("traceparent");
            assertThat(result.getRecordTime()).isAfterOrEqualTo(NOW);
            assertThat(result.value()).asString(UTF_8).contains("\"status\":\"success\",\"final\":true");
        });
    }

    @Test
    void aRequestThatIsOnItsIdsPartitionTakesNoHop() {
        produce(Topic.REQUESTS, request(null, "{\"input\": \"hi\"}"));
        answerTheAttempt(Outcome.SUCCESS, "fine");

        assertThat(read(Topic.ACCEPTED)).isEmpty();
        assertThat(Json.read(read(Topic.RESULTS).getFirst().value(), Result.class)
                        .requestId())
                .isEqualTo("weir.requests-0-0-0");
    }

    @Test
    void aRetryGoesThroughItsTopicAndWaitsForThePunctuator() {
        produce(Topic.REQUESTS, request(null, "{\"request_id\": \"a\", \"input\": \"hi\"}"));
        answerTheAttempt(Outcome.PROVIDER_ERROR, null);
        pass(Duration.ofSeconds(1));
        assertThat(read(Topic.RETRY)).hasSize(1);
        assertThat(read(Topic.ATTEMPTS)).isEmpty();

        pass(Duration.ofSeconds(2));
        answerTheAttempt(Outcome.SUCCESS, "fine");
        assertThat(read(Topic.RESULTS))
                .singleElement()
                .satisfies(result -> assertThat(result.key()).asString(UTF_8).isEqualTo("a"));
    }

    @Test
    void aDeadLetterThatIsTooLargeForItsTopicKeepsItsPlace() {
        produce(Topic.REQUESTS, request(null, "x".repeat(290_000)));

        DeadLetter letter = Json.read(read(Topic.DLQ).getFirst().value(), DeadLetter.class);
        assertThat(letter.original())
                .usingRecursiveComparison()
                .ignoringFields("timestamp", "headers")
                .isEqualTo(new DeadLetter.Original("weir.requests", 0, 0, 0, null, null, List.of()));
    }

    @Test
    void aForeignRecordOnAnInnerTopicStopsNothing() {
        produce(Topic.CLASSIFIED, request("key", "not ours"));
        produce(Topic.REQUESTS, request(null, "{\"input\": \"hi\"}"));
        answerTheAttempt(Outcome.SUCCESS, "fine");

        assertThat(read(Topic.RESULTS)).hasSize(1);
    }

    @Test
    void findingTheHeadOfTheLineCostsNoMoreAfterManyRequests(@TempDir Path scratch) throws Exception {
        stop();
        // Under so low a limit no permit is leased ahead, and every request stands in the line.
        start(scratch, "{limits: {requests_per_minute: 30}}");
        // The counters belong to the thread, so any database can show them.
        try (RocksDB any = RocksDB.open(scratch.resolve("any").toString())) {
            any.setPerfLevel(PerfLevel.ENABLE_COUNT);
            List<Long> crossed = new ArrayList<>();
            for (int number = 0; number < 100; number++) {
                pass(Duration.ofMinutes(1));
                any.getPerfContext().reset();
                produce(Topic.REQUESTS, request(null, "{\"input\": \"hi\"}"));
                answerTheAttempt(Outcome.SUCCESS, "fine");
                assertThat(any.getPerfContext().getSeekOnMemtableCount()).isPositive();
                crossed.add(any.getPerfContext().getInternalDeleteSkippedCount());
            }

            assertThat(Collections.max(crossed))
                    .as("deleted rows crossed: %s", crossed)
                    .isLessThanOrEqualTo(20L);
        }
    }
}
