package dev.weir.policy.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.policy.check.Unreadable.Kind;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecoveryTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"bay\": 4}",
                "~~~\n{\"bay\": 4}\n~~~",
                "It's {bay: 4,} (see [1], the [guide](url), {slot} and the range [0, 9)).",
                "- [x] checked\n- [ ] open\n{'bay': 4}",
                "<THINKING>{\"bay\": 9} or [</THINKING>{\"bay\": 4}",
                "Maybe {\"bay\": \"nine\n</think>\n{\"bay\": 4}",
                "{\"bay\": 4, \"bay\": 4.0}",
                "{“bay”: 4}",
                "{\n # the dock\n \"bay\": 4 /* } */ }",
                "<answer>{\"bay\": 4}</answer>",
                "Of the bays [3, 4] I chose {\"bay\": 4}, as asked.",
                "{\"bay\": 4}}"
            })
    void recoversWhatHasOneMeaning(String text) throws Unreadable {
        assertThat(JsonRecovery.recover(text, 20).text().text()).isEqualTo("{\"bay\":4}");
    }

    static Stream<Arguments> scalarsAndLists() {
        return Stream.of(
                arguments(" 1.50e+3 ", "1.50e+3"),
                arguments("```json\n\"a {b}\"\n```", "\"a {b}\""),
                arguments("<think>7?</think>\nTrue", "true"),
                arguments("As [1] says, the floors are: [2, 3].", "[2,3]"),
                arguments("[{\"\\ud83d\\ude00\": 1}]", "[{\"😀\":1}]"),
                arguments("Nothing matched:\n[]", "[]"),
                arguments("[-0.0, 1E2, 0.10,]", "[-0.0,1E2,0.10]"));
    }

    @ParameterizedTest
    @MethodSource
    void scalarsAndLists(String text, String expected) throws Unreadable {
        assertThat(JsonRecovery.recover(text, 20).text().text()).isEqualTo(expected);
    }

    static Stream<Arguments> refusesToGuess() {
        return Stream.of(
                arguments("[{\"a\": {\"\\ud83d\": 1}}]", Kind.AMBIGUOUS),
                arguments("{'x\\udc00': 1,}", Kind.AMBIGUOUS),
                arguments("{\"a\": 1 \"b\": 2}", Kind.MALFORMED),
                arguments("{\"pipe\": \"a 5\" bend\"}", Kind.MALFORMED),
                arguments("{\"path\": \"C:\\data\"}", Kind.MALFORMED),
                arguments("{\"sum\": 1,250}", Kind.MALFORMED),
                arguments("There are 12 of them.", Kind.MALFORMED),
                arguments("I cannot tell, see [3] for why.", Kind.MALFORMED),
                arguments("{\"a\": 1 \"b\": \"and then", Kind.INCOMPLETE),
                arguments("[{\"a\": 1}, {\"a\": 2}", Kind.INCOMPLETE),
                arguments("[1, 2, …]", Kind.INCOMPLETE),
                arguments("{\"a\": [1, // 40 more\n]}", Kind.INCOMPLETE),
                arguments("[..., {\"a\": 1}]", Kind.INCOMPLETE),
                arguments("{\"a\": 1}, \"b\": 2}", Kind.INCOMPLETE),
                arguments("{outer key: {\"a\": 1}}", Kind.INCOMPLETE),
                arguments("{\"a\": 1}\nNo, rather:\n```json\n", Kind.INCOMPLETE),
                arguments("<reasoning>{\"a\": 1}", Kind.INCOMPLETE),
                arguments("{\"a\": -Infinity}", Kind.AMBIGUOUS),
                arguments("{\"a\": 1 \"a\": 2}", Kind.AMBIGUOUS),
                arguments("{\"a\": 1} or {\"a\": two}", Kind.AMBIGUOUS),
                arguments("[1, 2]\nOr was it [1, 3]?", Kind.AMBIGUOUS),
                arguments("[1e99999999999]", Kind.AMBIGUOUS),
                arguments("[".repeat(21) + "]".repeat(21), Kind.TOO_DEEP));
    }

    @ParameterizedTest
    @MethodSource
    void refusesToGuess(String text, Kind kind) {
        assertThatThrownBy(() -> JsonRecovery.recover(text, 20))
                .isInstanceOfSatisfying(
                        Unreadable.class,
                        fault -> assertThat(fault.kind()).as(text).isEqualTo(kind));
    }

    @ParameterizedTest
    @Timeout(10)
    @ValueSource(
            strings = {
                "{",
                "[x",
                "{a ",
                "<think>",
                "</think>",
                "[1] ",
                "{\"a\":/*</think>\n",
                "\"",
                ": ",
                "<",
                "```",
                " "
            })
    void endsQuicklyOnHostileText(String unit) {
        String text = "?" + unit.repeat((4 << 20) / unit.length());
        assertThatThrownBy(() -> JsonRecovery.recover(text, 200)).isInstanceOf(Unreadable.class);
    }

    @Test
    @Timeout(10)
    void doesNotRescanALongLineForEachAside() {
        String text = ("[1], a: " + "x".repeat(400)).repeat(9000);
        assertThatThrownBy(() -> JsonRecovery.recover(text, 200)).isInstanceOf(Unreadable.class);
    }

    @Test
    void sloppyWritingKeepsTheValueAndNoPrefixOfItPasses() throws Unreadable {
        for (int seed = 0; seed < 500; seed++) {
            var writer = new SloppyWriter(new Random(seed));
            writer.object(3);
            String lead = List.of("", "Here's {it} [1]:\n```json\n", "<think>{\"x\": [</think>")
                    .get(seed % 3);
            String text = lead + writer.sloppy;
            assertThat(JsonRecovery.recover(text + "\nThat's all.", 20).text().text())
                    .as("seed %d", seed)
                    .isEqualTo(writer.clean.toString());
            String cut = text.substring(0, lead.length() + 1 + writer.random.nextInt(writer.sloppy.length() - 1));
            assertThatThrownBy(() -> JsonRecovery.recover(cut, 20), "seed %d", seed)
                    .isInstanceOf(Unreadable.class);
        }
    }

    /** Writes one random value twice: as strict JSON, and with a model's bad habits. */
    private static final class SloppyWriter {
        private static final List<String> NUMBERS = List.of("0", "-7", "2.50", "1e-7", "98765432109876543210.01");
        private static final List<String> STRINGS =
                List.of("", "a, ]", "// no", "}{", "None", "<think>", "é...", "```");
        private static final List<String> GAPS = List.of("", " ", "\n", "/* \" */", " // }\n");

        final Random random;
        final StringBuilder clean = new StringBuilder();
        final StringBuilder sloppy = new StringBuilder();

        SloppyWriter(Random random) {
            this.random = random;
        }

        void object(int depth) {
            container("{", "}", index -> {
                write(
                        "\"k" + index + "\":",
                        pick(List.of("k%d:", "'k%d':", "\"k%d\" :")).formatted(index));
                value(depth - 1);
            });
        }

        private void value(int depth) {
            String number = pick(NUMBERS);
            String string = pick(STRINGS);
            switch (random.nextInt(depth > 0 ? 5 : 3)) {
                case 0 -> write(number, number);
                case 1 ->
                    write('"' + string + '"', pick(List.of("'%s'", "\"%s\"")).formatted(string));
                case 2 -> write("null", pick(List.of("null", "None")));
                case 3 -> container("[", "]", index -> value(depth - 1));
                default -> object(depth);
            }
        }

        private void container(String open, String close, IntConsumer member) {
            write(open, open);
            int size = 1 + random.nextInt(3);
            for (int i = 0; i < size; i++) {
                write(i > 0 ? "," : "", (i > 0 ? "," : "") + pick(GAPS));
                member.accept(i);
            }
            write(close, pick(List.of("", ",")) + pick(GAPS) + close);
        }

        private void write(String strict, String loose) {
            clean.append(strict);
            sloppy.append(loose);
        }

        private String pick(List<String> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
