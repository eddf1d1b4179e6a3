package dev.weir.model.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.DeadLetter;
import dev.weir.model.Event;
import dev.weir.model.Json;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PublicSchemaTest {
    private static final String DEAD_LETTER = """
            {"request_id":"é","execution_id":"e","metadata":{"n":1.50},"status":"failed","final":true,"failure_reason":"auth",\
            "validation_status":"skipped","flags":["f"],"tokens_in":7,"cost_usd":0.000500000,\
            "attempts":[{"kind":"call","model":"m","outcome":"auth","http_status":401,"errors":["no"]}],\
            "original":{"topic":"t","offset":3,"value_base64":"AP8=","headers":[{"name":"h","value_base64":""}]}}""";
    private static final String EVENT = """
            {"type":"waiting","at":"2027-01-02T03:04:05.678Z","detail":"why"}""";

    static Stream<Arguments> records() {
        return Stream.of(
                Arguments.of(PublicSchema.DEAD_LETTER, DeadLetter.class, DEAD_LETTER),
                Arguments.of(PublicSchema.EVENT, Event.class, EVENT));
    }

    @ParameterizedTest
    @MethodSource("records")
    void aRecordComesBackWholeAndAvrosOwnReaderTakesAllOfItsBytes(PublicSchema schema, Class<?> type, String json)
            throws IOException {
        Object record = Json.read(json.getBytes(UTF_8), type);

        byte[] framed = schema.framed(258, record);

        byte[] back = new WriterSchema("AVRO", List.of(schema.text()))
                .reader(10_000, 10)
                .json(framed);
        assertThat(Json.read(back, type)).usingRecursiveComparison().isEqualTo(record);
        assertThat(framed).startsWith(0, 0, 0, 1, 2);
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(framed, Frame.BYTES, framed.length - Frame.BYTES, null);
        new GenericDatumReader<>(new Schema.Parser().parse(schema.text())).read(null, in);
        assertThat(in.isEnd()).isTrue();
    }
}
