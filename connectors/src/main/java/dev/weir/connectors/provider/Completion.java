package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Part;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a 2xx body holds. {@code error} is null exactly when the outcome is success. */
record Completion(
        Outcome outcome,
        String text,
        List<Part.ToolCall> toolCalls,
        @Nullable String error,
        @Nullable JsonText reasoning) {
    static final Completion MALFORMED =
            failed(Outcome.PROVIDER_ERROR, "the reply is not in the form of the provider's dialect");

    private Completion(Outcome outcome, String text, List<Part.ToolCall> toolCalls, @Nullable String error) {
        this(outcome, text, toolCalls, error, null);
    }

    static Completion failed(Outcome outcome, String error) {
        return new Completion(outcome, "", List.of(), error);
    }

    /**
     * Judges an answer by why it ended.
     *
     * @param meanings the dialect's finish reasons; the set is open, and one that is not listed is no success
     */
    static Completion of(String finish, Map<String, Outcome> meanings, String text, List<Part.ToolCall> calls) {
        boolean empty = calls.isEmpty() && text.isBlank();
        Outcome outcome = meanings.getOrDefault(finish, Outcome.UNKNOWN_FAILURE);
        if (empty && (outcome == Outcome.SUCCESS || finish.isEmpty())) {
            return failed(Outcome.EMPTY_ANSWER, "the model gave neither text nor a tool call");
        }
        if (outcome == Outcome.SUCCESS) {
            return calls.stream().anyMatch(call -> call.name().isEmpty())
                    ? new Completion(Outcome.INVALID_TOOL_CALL, text, List.of(), "a tool call has no name")
                    : new Completion(outcome, text, ToolCalls.withDistinctIds(calls), null);
        }
        String what = switch (outcome) {
            case TRUNCATED -> "the answer was cut off";
            case SAFETY_REFUSAL -> "the provider refused to answer";
            case INVALID_TOOL_CALL -> "the model wrote a tool call that the provider rejected";
            case PROVIDER_ERROR -> "the provider failed while it was answering";
            default -> "the answer ended in an unknown way";
        };
        // Tool calls are left out, since one from an unfinished answer must never run.
        return new Completion(
                outcome,
                outcome == Outcome.SAFETY_REFUSAL ? "" : text,
                List.of(),
                what + " (finish reason: " + (finish.isEmpty() ? "none" : finish) + ")");
    }

    /** Keeps what must go back with the tool calls. An answer with none is never sent back with its reasoning. */
    Completion reasonedBy(JsonNode opaque) {
        return toolCalls.isEmpty() || opaque.isEmpty()
                ? this
                : new Completion(outcome, text, toolCalls, error, JsonText.of(opaque));
    }

    /** Adds the provider's own explanation, if any, to a failure. */
    Completion explainedBy(JsonNode explanation) {
        return error == null || !explanation.isTextual()
                ? this
                : new Completion(outcome, text, toolCalls, error + ": " + explanation.textValue());
    }
}
