package dev.weir.policy.config;

import org.jspecify.annotations.Nullable;

/** A PostgreSQL database. {@code url} is JDBC's. */
public record DatabaseAddress(
        String url, @Nullable String username, @Nullable String password) {
    @Override
    public String toString() {
        return "DatabaseAddress[]";
    }
}
