package dev.weir.policy.conversation;

import dev.weir.model.JsonText;
import dev.weir.policy.request.InvalidRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads one list of messages, and checks that its tool calls and their results pair up. */
final class OpenAiTurns {
    private record OpenCall(String name, Field place) {}

    private final List<String> system = new ArrayList<>();
    private final List<ChatMessage> turns = new ArrayList<>();
    private final Map<String, OpenCall> openCalls = new LinkedHashMap<>();
    private final Map<String, Part> results = new HashMap<>();

    private OpenAiTurns() {}

    static Conversation read(Field messages, List<ToolSpec> tools) throws InvalidRequest {
        var reader = new OpenAiTurns();
        for (Field message : messages.objects()) {
            reader.add(message);
        }
        reader.closeCalls();
        if (reader.turns.stream().noneMatch(turn -> turn.role() == ChatMessage.Role.USER)) {
            throw messages.invalid(messages.value().isEmpty() ? "must not be empty" : "must have a user turn");
        }
        String system = reader.system.isEmpty() ? null : String.join("\n\n", reader.system);
        return new Conversation(system, List.copyOf(reader.turns), tools, null, false);
    }

    private void add(Field message) throws InvalidRequest {
        String role = message.get("role").text();
        message.get("audio").forbid("audio is not supported");
        message.get("function_call").forbid("is no longer supported; use tool_calls");
        if (!role.equals("assistant") && !message.get("tool_calls").objects().isEmpty()) {
            throw message.get("tool_calls").invalid("only an assistant's turn can call tools");
        }
        switch (role) {
            case "system", "developer" -> system.add(OpenAiContent.text(message.get("content")));
            case "user" -> addUser(message);
            case "assistant" -> addAssistant(message);
            case "tool" -> addResult(message);
            default -> throw message.get("role").expected("system, developer, user, assistant or tool");
        }
    }

    private void addUser(Field message) throws InvalidRequest {
        closeCalls();
        var parts = new ArrayList<Part>();
        // Only OpenAI has a field for the speaker, so the name goes where every model sees it.
        String speaker = message.get("name").optionalText();
        if (speaker != null) {
            parts.add(new Part.Text(speaker + ":"));
        }
        List<Part> content = OpenAiContent.parts(message.get("content"));
        if (content.stream().allMatch(new Part.Text("")::equals)) {
            throw message.get("content").invalid("must not be empty");
        }
        parts.addAll(content);
        turns.add(new ChatMessage(ChatMessage.Role.USER, List.copyOf(parts)));
    }

    private void addAssistant(Field message) throws InvalidRequest {
        closeCalls();
        var parts = new ArrayList<Part>();
        for (Field field : List.of(message.get("content"), message.get("refusal"))) {
            String text = field.isAbsent() ? "" : OpenAiContent.text(field);
            if (!text.isEmpty()) {
                parts.add(new Part.Text(text));
            }
        }
        for (Field call : message.get("tool_calls").objects()) {
            parts.add(open(call));
        }
        if (parts.isEmpty()) {
            throw message.invalid("an assistant's turn needs content or tool_calls");
        }
        turns.add(new ChatMessage(ChatMessage.Role.ASSISTANT, List.copyOf(parts)));
    }

    private Part open(Field call) throws InvalidRequest {
        Field function = OpenAiForm.function(call);
        String id = call.get("id").text();
        String name = function.get("name").text();
        if (openCalls.put(id, new OpenCall(name, call)) != null) {
            throw call.get("id").invalid("is the id of another call in this turn");
        }
        Field arguments = function.get("arguments");
        return new Part.ToolCall(
                id,
                name,
                arguments.value().isObject() ? JsonText.of(arguments.value()).text() : arguments.text(),
                call.get("extra_content").get("google").get("thought_signature").optionalText());
    }

    private void addResult(Field message) throws InvalidRequest {
        Field id = message.get("tool_call_id");
        OpenCall call = openCalls.get(id.text());
        if (call == null || results.containsKey(id.text())) {
            throw id.invalid("matches no unanswered call of the assistant's turn before it");
        }
        results.put(
                id.text(),
                new Part.ToolResult(id.text(), call.name(), OpenAiContent.text(message.get("content")), false));
    }

    /** Puts the results into one turn, in the order of their calls, which is how Gemini pairs them. */
    private void closeCalls() throws InvalidRequest {
        var parts = new ArrayList<Part>();
        for (Map.Entry<String, OpenCall> call : openCalls.entrySet()) {
            Part result = results.remove(call.getKey());
            if (result == null) {
                throw call.getValue().place().invalid("is not followed by a tool turn with its result");
            }
            parts.add(result);
        }
        openCalls.clear();
        if (!parts.isEmpty()) {
            turns.add(new ChatMessage(ChatMessage.Role.USER, List.copyOf(parts)));
        }
    }
}
