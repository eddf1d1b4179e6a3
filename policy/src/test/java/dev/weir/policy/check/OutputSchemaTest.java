package dev.weir.policy.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.JsonText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(20)
class OutputSchemaTest {
    private static JsonText json(String singleQuoted) {
        return new JsonText(singleQuoted.replace('\'', '"'));
    }

    private static List<String> errors(String schema, String value) {
        return OutputSchema.compile(json(schema)).errors(json(value).tree());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {'format':'date'}; '2028-02-29'; '2027-02-29'
            {'format':'email'}; 'kim@example.org'; 'kim at home'
            {'type':'integer'}; 3.0; '3'
            {'multipleOf':0.01}; 19.99; 19.999
            {'multipleOf':0.01}; 1e3; 1e999999999
            {'multipleOf':2}; 9007199254740992; 9007199254740993
            {'maximum':0.3}; 0.3; 0.30000000000000000001
            {'enum':[1,2]}; 2.0; 3
            {'pattern':'^[a-z]+$'}; 'ab'; 'ab\\n'
            {'pattern':'^(?!x)[a-z]+$'}; 'ab'; 'ab\\n'
            {'$schema':'https://json-schema.org/draft-07/schema','items':[{'type':'null'}]}; [null,1]; [1]
            {'$schema':'http://json-schema.org/draft-04/schema#','minimum':1,'exclusiveMinimum':true}; 2; 1
            {'type':'array','items':{'$ref':'#'}}; [[[]]]; [[1]]
            {'$id':'urn:a','$ref':'urn:b','$defs':{'b':{'$id':'urn:b','type':'null'}}}; null; 1
            {'$id':'https://x.invalid/a','$ref':'b','$defs':{'b':{'$id':'b','type':'null'}}}; null; 1
            {'properties':{'$ref':{'const':{'$ref':'x.json'}}}}; {}; {'$ref':1}
            """)
    void tellsFitFromMisfit(String schema, String fit, String misfit) {
        assertThat(errors(schema, fit)).as(schema).isEmpty();
        assertThat(errors(schema, misfit)).as(schema).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {'type':'text'}; $.type
            {'required':'name'}; $.required
            [1]; must be an object
            {'pattern':'(a'}; pattern
            {'$ref':'#/$defs/gone'}; gone
            {'properties':{'a':{'items':{'$ref':'#/$defs/gone'}}}}; gone
            {'$ref':'other.json'}; never fetches
            {'$defs':{'unused':{'$ref':'classpath:draft-07/schema'}}}; never fetches
            {'$schema':'urn:mine'}; $schema
            """)
    void refusesABadSchema(String schema, String cause) {
        assertThatThrownBy(() -> OutputSchema.compile(json(schema)), schema)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void errorsHavePathsAndBounds() {
        String rows = "{'rows':[" + ("{'" + "x".repeat(900) + "':1},").repeat(50) + "{}]}";
        assertThat(errors("{'properties':{'rows':{'items':{'additionalProperties':false}}}}", rows))
                .hasSize(10)
                .allMatch(error -> error.startsWith("$.rows[") && error.length() <= 300);
    }

    @ParameterizedTest
    @ValueSource(strings = {"^(a+)+$", "^(?=a)(.*a){25}$", "(((a{999}){999}){999}){999}"})
    void aCostlyPatternEndsWithAnError(String pattern) {
        assertThat(errors("{'pattern':'" + pattern + "'}", "'" + "a".repeat(60) + "!'"))
                .hasSize(1);
    }

    @Test
    void manyPatternsThatUnrollFillNoHeap() {
        String schema = IntStream.range(0, 20_000)
                .mapToObj(i -> "'p" + i + "':{'pattern':'^" + i + "(a{100}){100}$'}")
                .collect(Collectors.joining(",", "{'properties':{", "}}"));

        assertThat(errors(schema, "{'p7':'7" + "a".repeat(10_000) + "','p8':'8a'}"))
                .singleElement()
                .asString()
                .startsWith("$.p8");
    }

    @Test
    void refusesAPatternThatWouldTakeMinutesToCompile() {
        assertThatThrownBy(() -> OutputSchema.compile(json("{'pattern':'" + "a".repeat(1 << 20) + "'}")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("a pattern is longer than 10000 characters");
    }

    @Test
    void takesAPatternThatOnlyOneEngineKnows() {
        assertThat(errors("{'pattern':'^(?P<word>a+)$'}", "'aa'")).isEmpty();
        assertThat(errors("{'pattern':'^(?P<word>a+)$'}", "'ab'")).hasSize(1);
    }

    @Test
    void aSimplePatternPassesAVeryLongString() {
        assertThat(errors("{'pattern':'^(a|b)*$'}", "'" + "ab".repeat(1 << 20) + "'"))
                .isEmpty();
    }

    @Test
    void aCycleEndsWithAnErrorEvenUnderNot() {
        assertThat(errors("{'not':{'$ref':'#/$defs/a'},'$defs':{'a':{'$ref':'#/$defs/a'}}}", "1"))
                .singleElement()
                .asString()
                .contains("cycle");
    }

    @Test
    void multiplyingAlternativesEndWithAnError() {
        String levels = IntStream.range(0, 50)
                .mapToObj(i -> "'d%d':{'anyOf':[{'$ref':'#/$defs/d%d'},{'$ref':'#/$defs/d%2$d'}]}".formatted(i, i + 1))
                .collect(Collectors.joining(","));
        assertThat(errors("{'$ref':'#/$defs/d0','$defs':{" + levels + ",'d50':false}}", "1"))
                .singleElement()
                .asString()
                .contains("too much work");
    }

    @Test
    void theCacheReturnsWhatItCompiled() {
        assertThat(OutputSchema.cached(json("{'type':'null'}"))).isSameAs(OutputSchema.cached(json("{'type':'null'}")));
    }
}
