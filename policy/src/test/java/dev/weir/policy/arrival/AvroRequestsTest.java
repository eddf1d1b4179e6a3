package dev.weir.policy.arrival;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import dev.weir.model.DeadLetter;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import dev.weir.model.avro.WriterSchema;
import dev.weir.policy.protocol.SchemaMessage.LookedUp;
import dev.weir.policy.request.RequestFields;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroRequestsTest {
    private static final WriterSchema OLDER =
            Framed.schema("{'name': 'request_id', 'type': 'string'}, {'name': 'input', 'type': 'string'}");
    private static final WriterSchema NEWER = Framed.schema("""
            {'name': 'input', 'type': {'type': 'record', 'name': 'In', 'fields': [{'name': 'day', 'type': {'type': 'int', 'logicalType': 'date'}},
              {'name': 'sum', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 9, 'scale': 2}}]}},
            {'name': 'colour', 'type': ['null', 'long']}, {'name': 'request_id', 'type': ['null', 'string']},
            {'name': 'metadata', 'type': {'type': 'string', 'logicalType': 'json'}}""");
    private static final WriterSchema NULLS =
            Framed.schema("{'name': 'input', 'type': {'type': 'array', 'items': 'null'}}");
    private static final WriterSchema ENDLESS = Framed.schema("{'name': 'input', 'type': 'R'}");

    private final Map<Integer, WriterSchema> registered = new HashMap<>(
            Map.of(1, OLDER, 2, NEWER, 3, NULLS, 4, ENDLESS, 5, new WriterSchema("PROTOBUF", List.of(""))));
    private final Rig rig = new Rig(
                    "schema_registry: {url: 'http://127.0.0.1:1'}\nmodels: {m: {}}\ntasks: {t: {models: m}}", 4)
            .replying(Says.answer("fine"))
            .registry(id -> new LookedUp(registered.get(id), null));

    @Test
    void olderAndNewerSchemasAndJsonShareATopic() throws IOException {
        rig.submit(Framed.of(1, OLDER, "{'request_id': 'old', 'input': 'hi'}"))
                .submit(
                        Framed.of(
                                2,
                                NEWER,
                                "{'input': {'day': 1, 'sum': 'd'}, 'colour': {'long': 7}, 'request_id': {'string': 'new'}, 'metadata': '[1.50]'}"))
                .submit("{'request_id': 'json', 'input': 'hi'}")
                .submit("{'request_id': 'old', 'input': 'hi'}")
                .advance(Duration.ofMinutes(1));

        assertThat(rig.results)
                .extracting(Result::requestId, Result::metadata)
                .containsExactlyInAnyOrder(
                        tuple("old", null), tuple("new", new JsonText("[1.50]")), tuple("json", null));
        assertThat(rig.calls.toString()).contains("{\"day\":\"1970-01-02\",\"sum\":1.00}");
        assertThat(rig.deadLetters).isEmpty();
    }

    @Test
    void anOutageOrADeadExecutorDelaysAndDeadLettersNothing() throws IOException {
        var asked = new AtomicInteger();
        rig.registry(id -> asked.incrementAndGet() == 1 ? null : new LookedUp(null, "down"));
        for (int index = 0; index < 500; index++) {
            rig.submit(Framed.of(1, OLDER, "{'request_id': 'r" + index + "', 'input': 'hi'}"));
        }
        rig.submit("{'request_id': 'json', 'input': 'hi'}").advance(Duration.ofHours(1));
        assertThat(rig.results).extracting(Result::requestId).containsExactly("json");
        assertThat(asked.get()).isBetween(200, 500);

        rig.registry(id -> new LookedUp(OLDER, null)).advance(Duration.ofHours(1));

        assertThat(rig.results).hasSize(501).allMatch(result -> result.status() == Result.Status.SUCCESS);
        assertThat(rig.stored('r', 's') + rig.stored('s', 's')).isZero();
    }

    @Test
    void anUnknownIdGoesToTheDlqWholeAndReplaysOnceItIsKnown() throws IOException {
        byte[] record = Framed.of(9, OLDER, "{'request_id': 'a', 'input': 'hi'}");
        rig.submit(record).advance(Duration.ofMinutes(1));
        DeadLetter entry = rig.deadLetters.getFirst();
        assertThat(entry.original().valueBase64()).isEqualTo(record);
        assertThat(entry.result().message()).contains("no schema with the id 9");

        registered.put(9, OLDER);
        ReplayTest.replay(rig, entry, null);

        assertThat(rig.results)
                .last()
                .extracting(Result::requestId, Result::status)
                .containsExactly("a", Result.Status.SUCCESS);
    }

    @ParameterizedTest
    @CsvSource({
        "0000000001 feffffff0f, invalid_request, do not fit",
        "0000000001 0261 0261 00, invalid_request, more follows",
        "0000000001 0261 02ff, invalid_request, UTF-8",
        "0000000003 80808002 00, too_large, more than",
        "0000000004, too_large, nested",
        "0000000005 00, invalid_request, PROTOBUF"
    })
    void bytesThatLieFailAlone(String hex, String reason, String cause) {
        rig.submit(HexFormat.of().parseHex(hex.replace(" ", ""))).advance(Duration.ofMinutes(1));

        assertThat(rig.results).singleElement().satisfies(result -> {
            assertThat(result.failureReason().label()).isEqualTo(reason);
            assertThat(result.message()).contains(cause);
        });
    }

    @Test
    void noiseAfterAFrameNeverStopsThePipeline() {
        var random = new Random(5);
        for (int index = 0; index < 500; index++) {
            byte[] noise = new byte[random.nextInt(20)];
            random.nextBytes(noise);
            rig.submit(Bytes.concat(new byte[] {0, 0, 0, 0, (byte) (1 + random.nextInt(2))}, noise));
        }

        assertThat(rig.advance(Duration.ofMinutes(1)).results).hasSize(500);
    }

    @Test
    void thePublishedSchemasOfARequestHaveItsFields() throws IOException {
        JsonNode avro = Json.MAPPER.readTree(Json.class.getResourceAsStream("schemas/avro/request.avsc"));
        JsonNode json = Json.MAPPER.readTree(Json.class.getResourceAsStream("schemas/json/request.schema.json"));

        assertThat(avro.get("fields")
                        .valueStream()
                        .map(field -> field.get("name").asText()))
                .isEqualTo(RequestFields.ALL);
        assertThat(json.get("properties").fieldNames()).toIterable().containsExactlyElementsOf(RequestFields.ALL);
    }
}
