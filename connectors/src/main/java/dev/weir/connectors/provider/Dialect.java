package dev.weir.connectors.provider;

import dev.weir.policy.config.Provider;

/** The two halves of a provider's API. */
record Dialect(RequestWriter requests, ReplyReader replies) {
    private static final Dialect OPENAI = new Dialect(new OpenAiRequests(), new OpenAiReplies());
    private static final Dialect ANTHROPIC = new Dialect(new AnthropicRequests(), new AnthropicReplies());
    private static final Dialect GEMINI = new Dialect(new GeminiRequests(), new GeminiReplies());

    static Dialect of(Provider.Api api) {
        return switch (api) {
            case OPENAI -> OPENAI;
            case ANTHROPIC -> ANTHROPIC;
            case GEMINI -> GEMINI;
        };
    }
}
