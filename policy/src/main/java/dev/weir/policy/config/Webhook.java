package dev.weir.policy.config;

import java.net.URI;
import java.util.Map;

/** An address that Weir posts to. Both parts may hold secrets. */
public record Webhook(URI url, Map<String, String> headers) {
    @Override
    public String toString() {
        return "Webhook[" + url.getHost() + "]";
    }
}
