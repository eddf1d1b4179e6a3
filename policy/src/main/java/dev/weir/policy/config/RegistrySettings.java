package dev.weir.policy.config;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A schema registry. {@code register} is whether Weir may add its schemas to it. */
public record RegistrySettings(
        URI url,
        @Nullable String username,
        @Nullable String password,
        @Nullable String token,
        boolean register) {
    @Override
    public String toString() {
        return "RegistrySettings[" + url + "]";
    }
}
