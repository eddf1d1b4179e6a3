package dev.weir.policy.config;

import org.jspecify.annotations.Nullable;

/** The PostgreSQL database that holds vectors, and the model that makes them. {@code url} is JDBC's. */
public record VectorSettings(
        String url, @Nullable String username, @Nullable String password, String model) {
    @Override
    public String toString() {
        return "VectorSettings[" + model + "]";
    }
}
