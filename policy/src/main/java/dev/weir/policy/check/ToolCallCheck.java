package dev.weir.policy.check;

import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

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

    private static Judged judge(Part.ToolCall call, ToolSpec tool, int maxDepth) {
        String subject = "Arguments of " + tool.name() + ": ";
        try {
            var arguments = JsonRecovery.recover(call.arguments().isBlank() ? "{}" : call.arguments(), maxDepth);
            List<String> errors = arguments.tree().isObject()
                    ? OutputSchema.cached(tool.parameters()).errors(arguments.tree())
                    : List.of("$: they must be a JSON object");
            var clean =
                    new Part.ToolCall(call.id(), call.name(), arguments.text().text(), call.signature());
            return new Judged(
                    List.of(clean), errors.stream().map(subject::concat).toList());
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
