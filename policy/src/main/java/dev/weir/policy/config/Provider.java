package dev.weir.policy.config;

import dev.weir.model.Labelled;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An API that serves models.
 *
 * @param baseUrl as the dialect's official SDK takes it, with no trailing slash
 * @param apiKeyHeader the header that carries the bare key, or null for the dialect's own way
 * @param maxTokensField the output cap's name in the OpenAI dialect, or null to go by the host
 */
public record Provider(
        String name,
        Api dialect,
        URI baseUrl,
        @Nullable String apiKey,
        @Nullable String apiKeyHeader,
        Map<String, String> headers,
        Map<String, String> query,
        StructuredOutput structuredOutput,
        @Nullable String maxTokensField) {

    public enum Api implements Labelled {
        OPENAI,
        ANTHROPIC,
        GEMINI
    }

    /** How a model is told the schema of its answer. */
    public enum StructuredOutput implements Labelled {
        /** Natively where the provider takes the schema, else in the prompt. */
        AUTO,
        /** Always in the prompt. */
        PROMPT
    }

    /** Leaves out the key, headers and query, which hold secrets. */
    @Override
    public String toString() {
        return "Provider[" + name + "]";
    }
}
