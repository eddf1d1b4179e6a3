package dev.weir.policy.request;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Streams;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.check.OutputSchema;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.ChatMessage;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.OpenAiForm;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Simplification;
import dev.weir.policy.conversation.ToolSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The part of a request that a model or a check sees.
 *
 * @param input the request's input, or its messages if {@code chat}
 */
public record Content(
        Value input,
        boolean chat,
        @Nullable JsonText tools,
        @Nullable JsonText toolChoice,
        @Nullable JsonText schema,
        boolean requiresJson) {

    public static final String CALL_A_TOOL = "Answer by calling a tool.";

    private static final int LONGEST_EMBEDDED = 2_000;
    private static final JsonFactory PARSERS = Json.factory(Json.DEEPEST);

    /** Reads the content of a request that intake has accepted. */
    public static Content of(byte[] request) {
        try {
            var fields = new Fields();
            fields.read(request, PARSERS);
            return of(fields);
        } catch (InvalidRequest e) {
            throw new IllegalArgumentException("An accepted request is unreadable: " + e.getMessage(), e);
        }
    }

    static Content of(Fields fields) throws InvalidRequest {
        Value input = fields.value("input");
        Value messages = fields.value("messages");
        if (input != null && messages != null) {
            throw new InvalidRequest("input and messages cannot both be given.");
        }
        if (input == null && messages == null) {
            throw new InvalidRequest("input is missing. Give input or messages.");
        }
        return new Content(
                requireNonNull(input != null ? input : messages),
                messages != null,
                fields.json("tools"),
                fields.json("tool_choice"),
                fields.json("schema"),
                fields.flag("requires_json"));
    }

    /** The tools that {@code tool_choice} leaves the model. */
    public List<ToolSpec> toolSpecs() throws InvalidRequest {
        List<ToolSpec> all = tools == null ? List.of() : OpenAiForm.tools(tools.tree());
        JsonNode choice = toolChoice == null ? TextNode.valueOf("auto") : toolChoice.tree();
        List<ToolSpec> left = switch (choice.asText()) {
            case "auto", "required" -> all;
            case "none" -> List.of();
            default ->
                all.stream()
                        .filter(tool ->
                                tool.name().equals(choice.at("/function/name").textValue()))
                        .toList();
        };
        if (left.isEmpty() && needsToolCall()) {
            throw new InvalidRequest(
                    "tool_choice must be auto, none, required or a function, and one of the tools must fit it.");
        }
        return left;
    }

    /** The user's last turn, as the task's model was shown it. A field that the prompt leaves out is not in it. */
    public String said(Task task) {
        return chat ? lastMessage() : filled(task.prompt()::render);
    }

    /** The same without the prompt's own words, which would make all questions alike; and no more than is embedded. */
    public String question(Task task) {
        return Simplification.atMost(wholeQuestion(task), LONGEST_EMBEDDED);
    }

    private String wholeQuestion(Task task) {
        return chat ? lastMessage() : filled(task.prompt()::values);
    }

    private interface Filling {
        String in(Value input) throws InvalidRequest;
    }

    /** Empty if the prompt has changed since intake, and now wants a field that is missing. */
    private String filled(Filling filling) {
        try {
            return filling.in(input);
        } catch (InvalidRequest e) {
            return "";
        }
    }

    private String lastMessage() {

        return Streams.findLast(
                        messages().messages().stream().filter(message -> message.role() == ChatMessage.Role.USER))
                .map(message -> message.parts().stream().map(Part::asText).collect(Collectors.joining("\n")))
                .orElse("");
    }

    /** Whether {@link #question} is all that it asks. */
    public boolean isOneQuestion(Task task) {

        if (chat) {
            Conversation asked = messages();
            if (asked.system() != null
                    || asked.messages().size() > 1
                    || !asked.messages().getFirst().parts().stream().allMatch(Part.Text.class::isInstance)) {
                return false;
            }
        }
        String whole = wholeQuestion(task);
        return !whole.isBlank()
                && whole.length() <= LONGEST_EMBEDDED
                && (chat || task.everyStage().allMatch(stage -> stage.prompt() == null));
    }

    private Conversation messages() {
        try {
            return OpenAiForm.read(input.tree(), null);
        } catch (InvalidRequest e) {
            throw new IllegalArgumentException("An accepted request is unreadable: " + e.getMessage(), e);
        }
    }

    public boolean needsToolCall() {
        return toolChoice != null
                && !Set.of("auto", "none").contains(toolChoice.tree().asText());
    }

    public @Nullable OutputSchema outputSchema() {
        return schema == null ? null : OutputSchema.cached(schema);
    }
}
