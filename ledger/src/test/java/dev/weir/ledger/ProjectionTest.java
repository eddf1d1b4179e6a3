package dev.weir.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.client.Cluster;
import dev.weir.client.Records;
import dev.weir.model.Event;
import dev.weir.model.Headers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectionTest {
    private static final Instant AT = Instant.parse("2027-01-02T00:00:00Z");
    private static final String ID = "01a0c8e1-0000-7000-8000-000000000000";
    private static final TopicPartition EVENTS = new TopicPartition("weir.events", 0);
    private static final String ATTEMPT =
            "'attempt': {'kind': 'call', 'model': 'm', 'outcome': 'timeout', 'errors': ['late']}";
    private static final String RESULT = "{'request_id': 'a', 'execution_id': '" + ID
            + "', 'status': '%s', 'failure_reason': 'timeout', 'attempts': []}";

    private static final Payloads PAYLOADS = new Payloads(Cluster.at("unused:1"), Records.JSON);

    @TempDir
    Path folder;

    private final List<ConsumerRecord<byte[], byte[]>> story = List.of(
            event(0, "accepted", "'command_id': 'receipt'"),
            event(1, "dispatched", "'model': 'm'"),
            event(2, "attempted", ATTEMPT),
            event(3, "retry_scheduled", "'detail': 'timeout'"),
            event(4, "dispatched", "'model': 'm'"),
            event(5, "attempted", ATTEMPT),
            event(6, "finished", "'result': " + RESULT.formatted("failed")));

    private static ConsumerRecord<byte[], byte[]> record(String topic, long offset, String key, String json) {
        return new ConsumerRecord<>(
                topic,
                0,
                offset,
                key.getBytes(UTF_8),
                json == null ? null : json.replace('\'', '"').getBytes(UTF_8));
    }

    private static ConsumerRecord<byte[], byte[]> event(long offset, String type, String more) {
        var record = record(
                EVENTS.topic(),
                offset,
                "a",
                "{'type': '%s', 'at': '%s', 'execution_id': '%s', 'request_id': 'a', %s}"
                        .formatted(type, AT, ID, more));
        record.headers().add(Headers.EVENT, type.getBytes(UTF_8));
        return record;
    }

    private Database open() {
        return new Database(new Site.Sqlite(folder.resolve("a ledger?.db")), "pipeline");
    }

    private static Projection projection(Database database) {
        return new Projection(database, Cluster.at("unused:1"), Records.JSON, true);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 7})
    void twoProcessesThatReadTheSameRecordsInAnyBatchesWriteEachOnce(int cut) {
        try (Database one = open();
                Database other = open()) {
            projection(one).apply(Map.of(), story.subList(0, cut), Map.of(EVENTS, (long) cut));
            projection(other).apply(Map.of(), story, Map.of(EVENTS, 7L));
            projection(one).apply(Map.of(), story.subList(cut, Math.min(7, cut + 1)), Map.of(EVENTS, (long)
                    Math.min(7, cut + 1)));

            var executions = new Executions(one, PAYLOADS);
            assertThat(executions.of("a"))
                    .singleElement()
                    .extracting(Execution::status, Execution::calling)
                    .containsExactly("failed", null);
            assertThat(executions.steps(ID))
                    .extracting(Step::type)
                    .containsExactly(Event.Type.ATTEMPTED, Event.Type.RETRY_SCHEDULED, Event.Type.ATTEMPTED);
            assertThat(executions.receipt("a", "receipt")).isEqualTo(Executions.Receipt.TAKEN);
            assertThat(projection(one).positions()).isEqualTo(Map.of(EVENTS, 7L));
        }
    }

    @Test
    void aCallThatRunsShowsAndARecordOfNoiseIsPassedOver() {
        try (Database database = open()) {
            projection(database)
                    .apply(
                            Map.of(),
                            Stream.concat(
                                            story.subList(0, 5).stream(),
                                            Stream.of(
                                                    record(EVENTS.topic(), 5, "x", "noise"),
                                                    record("weir.dlq", 0, "x", "{}"),
                                                    record("weir.replays", 0, "x", "{}")))
                                    .toList(),
                            Map.of(EVENTS, 6L));

            assertThat(new Executions(database, PAYLOADS).of("a"))
                    .singleElement()
                    .extracting(Execution::status, Execution::calling)
                    .containsExactly("pending", "m");
        }
    }

    @Test
    void aDatabaseThatHasGoneBackInTimeTakesNoBatchBeyondItsGap() {
        try (Database database = open()) {
            projection(database).apply(Map.of(), story.subList(0, 2), Map.of(EVENTS, 2L));

            assertThatThrownBy(() ->
                            projection(database).apply(Map.of(EVENTS, 5L), story.subList(5, 7), Map.of(EVENTS, 7L)))
                    .hasMessageContaining("lost rows");
            assertThat(projection(database).positions()).isEqualTo(Map.of(EVENTS, 2L));
        }
    }

    @Test
    void onlyExecutionsThatHaveEndedArePruned() {
        try (Database database = open()) {
            Projection projection = projection(database);
            projection.apply(Map.of(), story.subList(0, 6), Map.of(EVENTS, 6L));
            projection.prune(AT.plusSeconds(1), Duration.ZERO);
            assertThat(new Executions(database, PAYLOADS).of("a")).hasSize(1);

            projection.apply(Map.of(), story, Map.of(EVENTS, 7L));
            projection.prune(AT, Duration.ZERO);
            assertThat(new Executions(database, PAYLOADS).of("a")).hasSize(1);
            projection.prune(AT.plusSeconds(1), Duration.ZERO);
            assertThat(new Executions(database, PAYLOADS).of("a")).isEmpty();
            assertThat(new Executions(database, PAYLOADS).steps(ID)).isEmpty();
        }
    }

    @Test
    void aCaseWhoseDeletionMayHaveBeenCompactedAwayIsOpenOnlyIfItIsReadAgain() {
        var opened = record("weir.cases", 0, ID + ".1", RESULT.formatted("triage"));
        opened.headers().add(Headers.RUN, new byte[] {'a'});
        try (Database database = open()) {
            Projection projection = projection(database);
            Supplier<Boolean> isOpen = () ->
                    new Cases(database, PAYLOADS).byId(ID + ".1").orElseThrow().isOpen();
            projection.reconcile("weir.cases", "id", Map.of(), AT);
            projection.apply(Map.of(), List.of(opened), Map.of(new TopicPartition("weir.cases", 0), 1L));

            projection.reconcile("weir.cases", "id", Map.of(), AT.plusSeconds(600));
            assertThat(isOpen.get()).isTrue();
            projection.reconcile("weir.cases", "id", Map.of(), AT.plus(Duration.ofDays(2)));
            assertThat(isOpen.get()).isFalse();
            projection.apply(Map.of(), List.of(opened), Map.of());
            assertThat(isOpen.get()).isTrue();
        }
    }

    @Test
    void aRangeIncludesBothEndsAndLeavesOtherPartitionsOut() {
        try (Database database = open()) {
            projection(database)
                    .apply(
                            Map.of(),
                            LongStream.range(0, 9)
                                    .mapToObj(offset -> record("weir.dlq", offset, "a", RESULT.formatted("failed")))
                                    .toList(),
                            Map.of());
            Function<Selection, List<DeadLetters.Span>> spans = new DeadLetters(database)::spans;

            assertThat(spans.apply(new Selection(Map.of(0, 2L), Map.of(0, 4L), null, null, null, null, false)))
                    .containsExactly(new DeadLetters.Span(0, 2, 4, 3));
            assertThat(spans.apply(new Selection(Map.of(1, 0L), Map.of(), null, null, null, null, false)))
                    .isEmpty();
            assertThat(spans.apply(new Selection(Map.of(), Map.of(), null, null, "' OR ''='", null, false)))
                    .isEmpty();
        }
    }
}
