package dev.weir.connectors.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.weir.connectors.provider.Secrets;
import dev.weir.policy.config.McpServer;
import dev.weir.policy.config.Tool;
import dev.weir.policy.config.Webhook;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gathers what a tool's results must not show: its address, headers and environment. */
final class ToolSecrets {
    private ToolSecrets() {}

    static Secrets of(Tool tool) {
        return tool.mcp() != null ? of(tool.mcp().server()) : of(requireNonNull(tool.http()));
    }

    static Secrets of(McpServer server) {
        return server.http() != null
                ? of(server.http())
                : Secrets.ofTool(server.env().entrySet(), List.of());
    }

    private static Secrets of(Webhook address) {
        URI url = address.url();
        var settings = new ArrayList<>(address.headers().entrySet());
        // Some services put the key in the path.
        settings.add(Map.entry("path", url.getRawPath()));
        for (String pair : Splitter.on('&').split(requireNonNullElse(url.getRawQuery(), ""))) {
            int equals = pair.indexOf('=');
            String name = pair.substring(0, equals + 1);
            String value = pair.substring(equals + 1);
            settings.add(Map.entry(name, value));
            settings.add(Map.entry(name, URLDecoder.decode(value, UTF_8)));
        }
        return Secrets.ofTool(settings, List.of(url.toString(), url.getRawAuthority(), url.getHost()));
    }
}
