package dev.weir.policy.request;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.check.OutputSchema;
import dev.weir.policy.conversation.OpenAiForm;
import dev.weir.policy.conversation.ToolSpec;
import java.util.List;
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
        @Nullable JsonText schema,
        boolean requiresJson) {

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
                fields.json("schema"),
                fields.flag("requires_json"));
    }

    public List<ToolSpec> toolSpecs() throws InvalidRequest {
        return tools == null ? List.of() : OpenAiForm.tools(tools.tree());
    }

    public @Nullable OutputSchema outputSchema() {
        return schema == null ? null : OutputSchema.cached(schema);
    }
}
