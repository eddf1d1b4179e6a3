package dev.weir.policy.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Event;
import dev.weir.model.Result;
import dev.weir.policy.conversation.ToolSpec;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CallerChoicesTest {
    private static final String TOOLS =
            "'tools': [{'type': 'function', 'function': {'name': 'a'}}, {'type': 'function', 'function': {'name': 'b'}}]";

    private final Rig rig = new Rig("models: {m: {}}\ntasks: {t: {models: m, max_output_tokens: 100}}");

    @Test
    void aChosenToolIsTheOnlyOneOfferedAndWordsInItsPlaceAreCorrected() {
        Result result = rig.replying(Says.answer("I would rather talk."), Says.toolCall("b", "{}"))
                .resultOf("{'input': 'x', " + TOOLS
                        + ", 'tool_choice': {'type': 'function', 'function': {'name': 'b'}}}");

        assertThat(Rig.story(result)).containsExactly("call m invalid_tool_call", "correction m success");
        assertThat(rig.calls.getFirst().conversation().tools())
                .extracting(ToolSpec::name)
                .containsExactly("b");
    }

    @Test
    void aChoiceThatNoToolFitsIsRefused() {
        assertThat(rig.resultOf("{'input': 'x', 'tool_choice': 'required'}").message())
                .contains("tool_choice");
        assertThat(rig.resultOf("{'input': 'x', " + TOOLS + ", 'tool_choice': 'c'}")
                        .message())
                .contains("tool_choice");
    }

    @Test
    void aCallersOutputCapOnlyTightensAndIsNeverDoubled() {
        rig.replying(Says.truncated("cut"));

        rig.resultOf("{'input': 'x', 'max_output_tokens': 50}");
        rig.resultOf("{'input': 'x', 'max_output_tokens': 150}");

        assertThat(rig.calls).extracting(call -> call.job().maxOutputTokens()).containsExactly(50, 100, 150);
    }

    @Test
    void wordsCannotBeApprovedWhereAToolMustBeCalled() {
        Result pending = rig.replying(Says.answer("words"))
                .resultOf("{'request_id': 'a', 'input': 'x', " + TOOLS + ", 'tool_choice': 'required'}");

        rig.send("a", new RunMessage.Command("c", RunMessage.Action.APPROVE, "desk", pending.caseId(), null));

        assertThat(rig.advance(Duration.ofMinutes(1)).results).containsExactly(pending);
        assertThat(rig.events).last().extracting(Event::detail).asString().contains("calling a tool");
    }
}
