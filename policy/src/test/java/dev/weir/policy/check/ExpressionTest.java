package dev.weir.policy.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(20)
class ExpressionTest {
    private static final Map<String, JsonNode> VARIABLES = Map.of(
            "output", new JsonText("""
                    {"total": 30.12, "count": 2.0, "id": 123456789012345678901234567890, "note": null, "huge": 1e999999999,
                     "day": "2027-01-04", "seller": "Müller  GmbH",
                     "items": [{"qty": 3, "price": 0.1, "amount": 0.30}, {"qty": 2, "price": 14.9, "amount": 29.8}]}
                    """).tree(),
            "input", new JsonText("""
                    {"pages": ["MÜLLER\\nGMBH, 4.1.2027", "1.234,50 or 9,876.25 or 12 000,75, less -€8.40"], "rate": 1.125}
                    """).tree());

    private static boolean holds(String source) throws Expression.Failure {
        return Expression.compile(source, "output", "input").test(VARIABLES);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.1 + 0.2 == 0.3 && -0.1 - -0.3 == .2 && 'é🙂' != '' && 1.00000000000000000001 > 1",
                "output.total >= 0 && output.count == 2 && output.count in [1, 2] && 30.120 in [output.total]",
                "output.items.all(i, i.qty * i.price == i.amount)",
                "abs(sum(output.items.map(i, i.amount)) - output.total) <= 0.02",
                "!(math.abs(output.items.map(i, i.amount).sum() - output.total) < 0.02)",
                "output.id + 1 == 123456789012345678901234567891.0 && 9223372036854775807 + 1 > 0",
                "size(output.items) * 1.5 == 3 && output.items[output.count - 1].qty == 2 && sum([]) == 0",
                "7 / 2 == 3.5 && 7 % 2 == 1 && output.total % 0.01 == 0 && -output.total < 0",
                "int(output.total) == 30 && double(2) == 2 && double('30.12') == output.total && int('4') == 4",
                "string(output.total) == '30.12' && string(output.count) == '2' && type(output.total) == double",
                "math.greatest(1, 2.5, 2) == 2.5 && math.least(1, 0.5) == 0.5 && math.round(2.5) == 3 && math.floor(-0.5) == -1",
                "[2, 0.5, 2.0].distinct().sort() == [0.5, 2] && output.items.sortBy(i, i.qty)[0].price == 14.9",
                "[[1], [2.5]].flatten().reverse() == [2.5, 1] && lists.range(3).slice(1, 2) == [1]",
                "output.note == null && output.seller != null && has(output.day) && !has(output.due) && 'day' in output",
                "output.seller.lowerAscii().split(' ')[2] + '!' == 'gmbh!' && output.day.matches('^\\\\d{4}-') && output.day < '2028'",
                "timestamp(output.day + 'T00:00:00Z') + duration('24h') > timestamp('2027-01-04T12:00:00Z')",
                "output.?discount.orValue(0.5) == 0.5 && cel.bind(t, output.total, t + t == 60.24)",
                "input.pages[0].contains('GMBH') && appears_in(output.seller, input) && !appears_in('Meier', input)",
                "appears_in([1234.5, 9876.25, 12000.75, -8.4, 2027, 1.125], input)",
                "[234.5, 876.25, 1234, -1234.5, 1125].all(n, !appears_in(n, input))",
                "output.huge > 0"
            })
    void isTrue(String source) throws Expression.Failure {
        assertThat(holds(source)).as(source).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            output.due > 0; due
            output.note > 0; '>' cannot take
            output.total / 0 > 0; zero
            output.huge + 1 > 0; out of range
            sum([output.day]) > 0; not a number
            output.total; neither true nor false
            lists.range(99999).all(a, lists.range(99999).all(b, a + b >= 0)); too much work
            """)
    void failsWithTheCause(String source, String cause) {
        assertThatThrownBy(() -> holds(source))
                .isInstanceOf(Expression.Failure.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            output.total >; column 15
            0.5 < outptu.total; column 7: undeclared reference to 'outptu'
            size(output); true or false
            """)
    void refusesAMistakeWithItsPosition(String source, String message) {
        assertThatThrownBy(() -> holds(source))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void keepsUpWithLongListsAndRepetitiveText() throws Expression.Failure {
        ObjectNode output = Json.MAPPER.createObjectNode().put("text", "a".repeat(1 << 20) + "b");
        IntStream.range(0, 30_000).forEach(output.putArray("items")::add);
        Expression indexed = Expression.compile(
                "output.items.all(i, output.items[i] == i && size(output) == 2 && appears_in(i, output))", "output");
        assertThat(indexed.test(Map.of("output", output))).isTrue();
        Expression rule = Expression.compile(
                "sum(output.items.map(i, i * 0.5)) == 224992500 && !input.contains(output.text) && !appears_in(output.text, input)",
                "output",
                "input");
        assertThat(rule.test(Map.of("output", output, "input", output.textNode("a".repeat(4 << 20)))))
                .isTrue();
    }
}
