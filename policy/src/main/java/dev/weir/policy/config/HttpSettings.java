package dev.weir.policy.config;

/** Where {@code serve} listens. Port 0 takes a free one. */
public record HttpSettings(String host, int port) {}
