package dev.weir.policy.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.DeadLetter;
import dev.weir.model.FailureReason;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntakeTest {
    private final Rig rig = new Rig("""
            limits: {max_bytes: 64KiB, max_depth: 20}
            models: {m: {}}
            tasks:
              plain: {models: m}
              typed: {models: m, prompt: "{{input.text}}", input_schema: {type: object, properties: {n: {type: integer}}}}
            """).replying(Says.answer("fine"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                         | INVALID_REQUEST | empty
            hello                                                      | INVALID_REQUEST | not valid JSON
            {'input': 'a'                                              | INVALID_REQUEST | not valid JSON
            {'input': 'a'} {}                                          | INVALID_REQUEST | more follows
            [1]                                                        | INVALID_REQUEST | JSON object
            {'input': 'a', 'input': 'b'}                               | INVALID_REQUEST | input
            {'input': 'a'}                                             | INVALID_REQUEST | task_type is missing
            {'task_type': 'plian', 'input': 'a'}                       | UNKNOWN_TASK    | Did you mean plain
            {'task_type': 'plain'}                                     | INVALID_REQUEST | input is missing
            {'task_type': 'plain', 'input': '  '}                      | INVALID_REQUEST | input is empty
            {'task_type': 'plain', 'input': 1e99999999999}             | INVALID_REQUEST | input holds a number
            {'task_type': 'plain', 'input': 'a', 'request_id': 7}      | INVALID_REQUEST | request_id must be a string
            {'task_type': 'plain', 'input': 'a', 'priority': 'now'}    | INVALID_REQUEST | priority must be one of
            {'task_type': 'plain', 'input': 'a', 'max_latency_ms': -1} | INVALID_REQUEST | max_latency_ms
            {'task_type': 'plain', 'input': 'a', 'max_cost_usd': 1}    | INVALID_REQUEST | has no price
            {'task_type': 'plain', 'input': 'a', 'max_cost': 1}        | INVALID_REQUEST | Did you mean max_cost_usd
            {'task_type': 'plain', 'input': 'a', 'tenantId': 't'}      | INVALID_REQUEST | Did you mean tenant_id
            {'task_type': 'plain', 'input': 'a', 'model_profile': 'x'} | INVALID_REQUEST | model_profile
            {'task_type': 'plain', 'input': 'a', 'tools': 3}           | INVALID_REQUEST | tools
            {'task_type': 'plain', 'messages': 'hi'}                   | INVALID_REQUEST | messages
            {'task_type': 'plain', 'input': 'a', 'schema': {'$ref': 'http://127.0.0.1:1/s'}} | INVALID_REQUEST | schema
            {'task_type': 'typed', 'input': {'text': 'a', 'n': 'one'}} | INVALID_REQUEST | input_schema
            {'task_type': 'typed', 'input': {'n': 1}}                  | INVALID_REQUEST | text
            {'input': [[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]}   | TOO_LARGE       | input is nested more than 20
            """)
    void aBadRequestFailsWithItsCauseAndKeepsItsBytes(String request, FailureReason reason, String cause) {
        Result result = rig.resultOf(request);

        assertThat(result).extracting(Result::status, Result::failureReason).containsExactly(Status.FAILED, reason);
        assertThat(result.message()).contains(cause);
        assertThat(rig.calls).isEmpty();
        assertThat(rig.deadLetters.getFirst().original().valueBase64())
                .asString(UTF_8)
                .isEqualTo(request.replace('\'', '"'));
    }

    @Test
    void anOversizedRequestKeepsItsIdAndItsPlace() {
        Result result = rig.resultOf("{'request_id': 'big', 'input': '" + "x".repeat(200_000) + "'}");

        assertThat(result)
                .extracting(Result::requestId, Result::failureReason)
                .containsExactly("big", FailureReason.TOO_LARGE);
        assertThat(rig.deadLetters.getFirst().original())
                .extracting(DeadLetter.Original::topic, DeadLetter.Original::valueBase64)
                .containsExactly("requests", null);
    }

    @Test
    void randomBytesEachGetOneFailedResult() {
        var random = new Random(7);
        byte[] valid =
                "{\"task_type\":\"nope\",\"input\":{\"a\":[1.5,\"é\"]},\"metadata\":{\"b\":null}}".getBytes(UTF_8);
        for (int i = 0; i < 2_000; i++) {
            byte[] bytes = Arrays.copyOf(valid, 1 + random.nextInt(valid.length));
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            rig.submit(bytes);
        }
        rig.submit((byte[]) null).advance(Duration.ofSeconds(1));

        assertThat(rig.results).hasSize(2_001).allMatch(result -> result.status() == Status.FAILED);
    }

    @Test
    void aRepeatMakesNoCallAndNoResultUntilSevenDaysAfterTheFirst() {
        rig.submit("{'request_id': 'a', 'task_type': 'plain', 'input': {'x': 1, 'y': 2}}");
        rig.submit("{'input': {'y': 2, 'x': 1},  'task_type': 'plain', 'request_id': 'a'}")
                .advance(Duration.ofDays(6));
        rig.submit("{'request_id': 'a', 'task_type': 'plain', 'input': {'x': 1, 'y': 2}}")
                .advance(Duration.ofDays(2));
        assertThat(rig.calls).hasSize(1);
        assertThat(rig.results).hasSize(1);
        assertThat(rig.deadLetters).isEmpty();
        assertThat(rig.stored('s', 'r')).isZero();

        assertThat(rig.resultOf("{'request_id': 'a', 'task_type': 'plain', 'input': 'new'}")
                        .status())
                .isEqualTo(Status.SUCCESS);
    }

    @Test
    void theSameIdWithOtherContentGoesOnlyToTheDlqAndTenantsDoNotShareIds() {
        rig.submit("{'request_id': 'a', 'task_type': 'plain', 'input': 'one'}")
                .submit("{'request_id': 'a', 'task_type': 'plain', 'input': 'two'}")
                .submit("{'request_id': 'a', 'task_type': 'plain', 'input': 'two', 'tenant_id': 't', 'origin': 'crm'}")
                .advance(Duration.ofMinutes(1));

        assertThat(rig.results).extracting(Result::tenantId).containsExactlyInAnyOrder(null, "t");
        assertThat(rig.deadLetters)
                .singleElement()
                .extracting(letter -> letter.result().failureReason())
                .isEqualTo(FailureReason.DUPLICATE_ID);
    }

    @Test
    void aResultThatItsTopicCannotHoldBecomesASmallFailure() {
        rig.limitPublicRecordsTo(5_000);
        Result result = rig.replying(Says.answer("y".repeat(6_000)))
                .resultOf("{'task_type': 'plain', 'input': '" + "x".repeat(6_000) + "'}");

        assertThat(result.failureReason()).isEqualTo(FailureReason.TOO_LARGE);
        assertThat(rig.deadLetters.getFirst().original().valueBase64()).isNull();
    }
}
