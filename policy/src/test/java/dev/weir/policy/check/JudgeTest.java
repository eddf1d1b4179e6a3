package dev.weir.policy.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Outcome;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigLoader;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Briefing;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.request.Content;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {
    private static final byte[] REQUEST = """
            {"input": {"amount": 500}, "tools": [{"function": {"name": "refund"}}]}""".getBytes(UTF_8);

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            system: Help; Refunding.
            critic: {model: m}; ``
            review_when: "output == 'Refunding.'"; ``
            """)
    void wordsBesideToolCallsGoOnOnlyIfTheTaskChecksNothing(String setting, String words) throws Exception {
        assertThat(toolCallUnder(setting).text()).isEqualTo(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            input.amount > 100; true
            output.total > 100 || input.amount > 100; true
            input.amount > 1000; false
            output.total > 100; false
            """)
    void toolCallsAreReviewedIfTheInputAloneAsksForIt(String condition, boolean reviewed) throws Exception {
        assertThat(toolCallUnder("review_when: '" + condition + "'").needsReview())
                .isEqualTo(reviewed);
    }

    private static Draft toolCallUnder(String setting) throws Exception {
        String yaml = "providers: {p: {}}\nmodels: {m: {}}\ntasks: {t: {models: m, " + setting + "}}";
        Config config = ConfigLoader.parse(yaml, Path.of(""), Map.of());
        var call = new Job.ModelCall(
                new AttemptId("e", 1),
                "t",
                "m",
                "m",
                REQUEST,
                Briefing.of(Purpose.DRAFT, null),
                null,
                false,
                new Job.Timing(0, 0, 0, 0));

        var reply = new Reply(
                Outcome.SUCCESS,
                200,
                "Refunding.",
                List.of(new Part.ToolCall("c", "refund", "{}", null)),
                null,
                0,
                null,
                null,
                Reply.Circumstance.NONE);
        return requireNonNull(new Judge(config, config.task("t"), Content.of(REQUEST))
                .judge(call, reply)
                .draft());
    }
}
