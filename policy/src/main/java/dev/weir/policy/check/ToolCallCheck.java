package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.policy.agent.Step;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.ToolSpec;
import dev.weir.policy.request.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a model's tool calls against the tools that it was offered. */
public final class ToolCallCheck {
    /** The calls in their order, with clean arguments wherever those could be read. Any error rejects them all. */
    public record Judged(List<Part.ToolCall> calls, List<String> errors) {}

    private ToolCallCheck() {}

    public static Judged judge(List<Part.ToolCall> calls, List<ToolSpec> offered, int maxDepth) {
        List<Part.ToolCall> cleaned = new ArrayList<>();
        List<String> errors = new ArrayList<>();
        for (Part.ToolCall call : calls) {
            Optional<ToolSpec> tool = offered.stream()
                    .filter(each -> each.name().equals(call.name()))
                    .findFirst();
            Judged one = tool.isPresent()
                    ? judge(call, tool.get(), maxDepth)
                    : new Judged(List.of(call), List.of(unknownTool(call, offered)));
            cleaned.addAll(one.calls());
            errors.addAll(one.errors());
        }
        return new Judged(List.copyOf(cleaned), Errors.bounded(errors.stream()));
    }

    /** For an agent's own tools, whose rules must hold too. Without the {@code input}, a rule that reads it is broken. */
    public static Judged judge(List<Part.ToolCall> calls, List<Tool> offered, @Nullable Value input, int maxDepth) {
        if (calls.size() > Step.MOST_CALLS) {
            return new Judged(calls, List.of("Make at most " + Step.MOST_CALLS + " calls in one turn."));
        }
        Judged formed = judge(calls, offered.stream().map(Tool::spec).toList(), maxDepth);
        return !formed.errors().isEmpty()
                ? formed
                : new Judged(
                        formed.calls(),
                        Errors.bounded(formed.calls().stream()
                                .flatMap(call -> offered.stream()
                                        .filter(tool -> tool.name().equals(call.name())
                                                && !tool.rules().isEmpty())
                                        .flatMap(tool -> violations(tool, call, input)))));
    }

    private static Stream<String> violations(Tool tool, Part.ToolCall call, @Nullable Value input) {
        JsonNode arguments = new JsonText(call.arguments()).tree();
        var variables = new Variables(name -> name.equals(Tool.ARGUMENTS)
                ? arguments
                : name.equals(Checks.INPUT) && input != null ? input.tree() : null);
        return tool.rules().stream()
                .flatMap(rule -> rule.violation(variables).stream())
                .map(violation -> "Arguments of " + tool.name() + ": " + violation);
    }

    private static Judged judge(Part.ToolCall call, ToolSpec tool, int maxDepth) {
        String subject = "Arguments of " + tool.name() + ": ";
        try {
            var arguments = JsonRecovery.recover(call.arguments().isBlank() ? "{}" : call.arguments(), maxDepth);
            List<String> errors = arguments.tree().isObject()
                    ? OutputSchema.cached(tool.parameters()).errors(arguments.tree())
                    : List.of("$: they must be a JSON object");
            return new Judged(
                    List.of(call.with(arguments.text().text())),
                    errors.stream().map(subject::concat).toList());

        } catch (Unreadable | IllegalArgumentException fault) {
            return new Judged(List.of(call), List.of(subject + fault.getMessage()));
        }
    }

    private static String unknownTool(Part.ToolCall call, List<ToolSpec> offered) {
        String choice = offered.isEmpty()
                ? "Answer without tools."
                : offered.stream().map(ToolSpec::name).collect(Collectors.joining(", ", "The tools are: ", "."));
        return "There is no tool named \"" + Errors.shorten(call.name(), 64) + "\". " + choice;
    }
}
