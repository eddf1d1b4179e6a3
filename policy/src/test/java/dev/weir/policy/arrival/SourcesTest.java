package dev.weir.policy.arrival;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.model.DeadLetter;
import dev.weir.model.FailureReason;
import dev.weir.model.Headers;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import dev.weir.model.avro.WriterSchema;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.protocol.SchemaMessage.LookedUp;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
    private static final WriterSchema ID = Framed.schema("{'name': 'id', 'type': 'long'}");
    private static final WriterSchema TEXT = Framed.schema("{'name': 'text', 'type': 'string'}");

    private final Rig rig = new Rig(config(""), 4)
            .replying(Says.answer("fine"))
            .registry(id -> new LookedUp(id == 1 ? ID : TEXT, null));

    private static String config(String mapping) {
        return "schema_registry: {url: 'http://127.0.0.1:1'}\nsources: [{topic: docs, %s}]\nmodels: {m: {}}\ntasks: {t: {models: m}}"
                .formatted(mapping);
    }

    private void produce(byte[] key, byte[] value) {
        rig.submit(key, value, Map.of(Headers.SOURCE, "docs", "customer", "acme"))
                .advance(Duration.ofMinutes(1));
    }

    private void produce(String value) {
        produce("k-1".getBytes(UTF_8), value.getBytes(UTF_8));
    }

    private String prompt() {
        return ((Part.Text) rig.calls
                        .get(rig.calls.size() - 1)
                        .conversation()
                        .messages()
                        .getFirst()
                        .parts()
                        .getFirst())
                .text();
    }

    @Test
    void fieldsComeFromTheKeyTheValueAndTheHeaders() {
        rig.restart(
                config(
                        "request_id: value.id, input: value.body.text, tenant_id: headers.customer, metadata: \"{'key': key, 'n': value.n * 2}\""));

        produce("{\"id\": 1000, \"n\": 0.35, \"body\": {\"text\": \"hi\"}}");

        assertThat(prompt()).isEqualTo("hi");
        assertThat(rig.results)
                .singleElement()
                .extracting(Result::requestId, Result::tenantId, Result::metadata)
                .containsExactly("1000", "acme", new JsonText("{\"key\":\"k-1\",\"n\":0.7}"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "plain words|plain words",
                "007|007",
                "[draft] notes|[draft] notes",
                "{\"a\": 1.50}|{\"a\":1.50}",
                "\uFEFF{\"a\": 1}|{\"a\":1}"
            })
    void withNoMappingTheValueIsTheInput(String value, String prompt) {
        produce(value);

        assertThat(prompt()).isEqualTo(prompt);
    }

    @Test
    void anAvroKeyAndValueAreBothRead() throws IOException {
        rig.restart(config("request_id: key.id, input: value.text"));

        produce(Framed.of(1, ID, "{'id': 42}"), Framed.of(2, TEXT, "{'text': 'hi'}"));

        assertThat(prompt()).isEqualTo("hi");
        assertThat(rig.results).singleElement().extracting(Result::requestId).isEqualTo("42");
    }

    @Test
    void deletionsAndRecordsThatMissTheConditionAreLeftOut() {
        rig.restart(config("when: value.kind == 'invoice'"));

        produce(new byte[] {1}, null);
        produce("{\"kind\": \"memo\"}");
        produce("{\"kind\": \"invoice\"}");

        assertThat(rig.results).singleElement().extracting(Result::status).isEqualTo(Result.Status.SUCCESS);
    }

    @Test
    void aReplayMapsTheOriginalRecordAgain() {
        rig.restart(config("request_id: value.id, tenant_id: headers.customer, input: value.txet"));
        produce("{\"id\": \"d-1\", \"text\": \"hi\"}");
        DeadLetter entry = rig.deadLetters.getFirst();
        assertThat(entry.result().message()).contains("docs cannot work out input", "txet");
        assertThat(entry.original().valueBase64()).asString().isEqualTo("{\"id\": \"d-1\", \"text\": \"hi\"}");

        rig.restart(config("request_id: value.id, tenant_id: headers.customer, input: value.text + key"));
        ReplayTest.replay(rig, entry, null);

        assertThat(prompt()).isEqualTo("hik-1");
        assertThat(rig.results)
                .extracting(Result::requestId, Result::tenantId, Result::status)
                .containsExactly(
                        tuple("d-1", "acme", Result.Status.FAILED), tuple("d-1", "acme", Result.Status.SUCCESS));
    }

    @Test
    void aMappingThatWouldRunLongFailsItsRecord() {
        rig.restart(config("input: 'value.map(a, value.map(b, value))'"));

        produce("[" + "1,".repeat(2_000) + "1]");

        assertThat(rig.results)
                .singleElement()
                .extracting(Result::message)
                .asString()
                .contains("too much work");
    }

    @ParameterizedTest
    @ValueSource(ints = {201, 1_000, 50_000})
    void aValueThatIsTooDeepFailsAlone(int depth) {
        rig.restart(config("request_id: value.id, input: value"));

        produce("{\"a\":".repeat(depth) + "1" + "}".repeat(depth));

        assertThat(rig.results)
                .singleElement()
                .extracting(Result::failureReason)
                .isEqualTo(FailureReason.TOO_LARGE);
    }

    @Test
    void headersThatDoNotFitTheDlqAreLeftOutOfIt() {
        rig.restart(config("input: value.missing"));
        rig.limitPublicRecordsTo(20_000);

        rig.submit(null, "{}".getBytes(UTF_8), Map.of(Headers.SOURCE, "docs", "long", "x".repeat(30_000)))
                .advance(Duration.ofMinutes(1));

        assertThat(rig.deadLetters.getFirst().original().headers())
                .extracting(DeadLetter.Header::name)
                .containsExactly(Headers.SOURCE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"weir.results", "weir.events", "weir.requests"})
    void aSourceCannotFeedOnItsOwnOutput(String topic) {
        assertThatThrownBy(() -> Rig.config(config("").replace("docs", topic)))
                .hasMessageContaining("sources[0].topic");
    }
}
