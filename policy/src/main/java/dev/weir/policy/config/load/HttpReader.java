package dev.weir.policy.config.load;

import dev.weir.policy.config.HttpSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code http}. */
final class HttpReader {
    private HttpReader() {}

    static HttpSettings read(Section http) {
        Map<String, HttpSettings.Token> tokens = new LinkedHashMap<>();
        for (Setting item : http.get("tokens").items()) {
            item.section(HttpReader::token)
                    .filter(token -> tokens.putIfAbsent(token.secret(), token) != null)
                    .ifPresent(repeat -> item.reject("has the token of an earlier entry. Give each its own"));
        }
        return new HttpSettings(
                http.get("host")
                        .matching("[^\\s/]+", "a host name or an address, such as 0.0.0.0")
                        .orElse("127.0.0.1"),
                http.get("port").integer(0, ConfigLoader.HIGHEST_PORT).orElse(8080),
                List.copyOf(tokens.values()));
    }

    private static Optional<HttpSettings.Token> token(Section token) {
        Optional<String> secret = token.require("token", "Give a long random value, such as from: openssl rand -hex 24")
                .matching("[!-~]+", "ASCII with no spaces, and not empty");
        Optional<HttpSettings.Role> role =
                token.require("role", "Give submit, review or admin").choice(HttpSettings.Role.class);
        Optional<String> name = token.get("name").matching("\\P{Cc}{1,100}", "one short line");
        // A blank tenant, as an unset variable gives, must not pass for none: that would open every tenant's data.
        Setting bound = token.get("tenant");
        Optional<String> tenant = bound.isWritten() && !bound.isPresent()
                ? bound.reject("is empty. Name a tenant, or leave the key out for a token that sees them all")
                : bound.matching("\\P{Cc}{1,512}", "a tenant's id");
        return secret.flatMap(value -> role.map(found ->
                new HttpSettings.Token(value, name.orElse(found.label() + " token"), found, tenant.orElse(null))));
    }
}
