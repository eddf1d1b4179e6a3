package dev.weir.policy.config.load;

import dev.weir.policy.config.RegistrySettings;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code schema_registry}. */
final class RegistryReader {
    private RegistryReader() {}

    static Optional<RegistrySettings> read(Section registry) {
        String username = given(registry.get("username").text());
        String password = given(registry.get("password").text());
        String token = given(registry.get("token").matching(Addresses.HEADER_VALUE, Addresses.ONE_LINE));
        if (username != null && token != null) {
            registry.get("token").reject("cannot go with a username. Keep one of the two");
        } else if (username == null && password != null) {
            registry.get("password").reject("needs a username beside it");
        }
        boolean register = registry.get("register").bool().orElse(true);
        return registry.require("url", "Give the registry's address, such as http://localhost:8081")
                .parsed(RegistryReader::url)
                .map(url -> new RegistrySettings(url, username, password, token, register));
    }

    private static @Nullable String given(Optional<String> text) {
        return text.filter(value -> !value.isEmpty()).orElse(null);
    }

    private static URI url(String text) {
        return Addresses.base(text, "http://localhost:8081", "Use username and password");
    }
}
