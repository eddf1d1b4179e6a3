package dev.weir.policy.config.load;

import dev.weir.policy.config.Provider;
import java.net.URI;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads one entry of {@code providers}. Any of its values may be a secret, so none is quoted in a message. */
final class ProviderReader {
    private ProviderReader() {}

    static Optional<Provider> read(String name, Section provider) {
        Provider.Api dialect =
                provider.get("dialect").choice(Provider.Api.class).orElse(Provider.Api.OPENAI);
        return Optional.of(new Provider(
                name,
                dialect,
                provider.get("base_url").parsed(ProviderReader::baseUrl).orElseGet(() -> officialUrl(dialect)),
                provider.get("api_key")
                        .matching(Addresses.HEADER_VALUE, Addresses.ONE_LINE)
                        .filter(key -> !key.isEmpty())
                        .orElse(null),
                provider.get("api_key_header")
                        .matching(Addresses.HEADER_NAME, "a header's name, such as api-key")
                        .orElse(null),
                Addresses.headers(provider.get("headers")),
                query(provider.get("query")),
                provider.get("structured_output")
                        .choice(Provider.StructuredOutput.class)
                        .orElse(Provider.StructuredOutput.AUTO),
                provider.get("max_tokens_field")
                        .oneOf("field", List.of("max_tokens", "max_completion_tokens"))
                        .orElse(null)));
    }

    private static URI officialUrl(Provider.Api dialect) {
        return URI.create(
                switch (dialect) {
                    case OPENAI -> "https://api.openai.com/v1";
                    case ANTHROPIC -> "https://api.anthropic.com";
                    case GEMINI -> "https://generativelanguage.googleapis.com";
                });
    }

    private static URI baseUrl(String text) {
        URI url = Addresses.base(
                text.strip().replaceFirst("/+$", ""), "http://localhost:11434/v1", "Use api_key, headers or query");
        if (url.getPath().endsWith("/chat/completions") || url.getPath().endsWith("/v1/messages")) {
            throw new IllegalArgumentException(
                    "it names the endpoint itself. Leave out /chat/completions or /v1/messages");
        }
        return url;
    }

    private static Map<String, String> query(Setting setting) {
        Map<String, String> query = new LinkedHashMap<>();
        setting.entries().forEach((name, value) -> value.text().ifPresent(text -> query.put(name, text.strip())));
        return Collections.unmodifiableMap(query);
    }
}
