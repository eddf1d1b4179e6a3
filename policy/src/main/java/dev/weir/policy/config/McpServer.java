package dev.weir.policy.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An MCP server: a program that Weir starts and speaks to on stdio, or else an address for streamable HTTP.
 *
 * @param command empty if it has an address
 * @param folder where the program runs: that of the configuration
 */
public record McpServer(
        String name,
        List<String> command,
        Map<String, String> env,
        Path folder,
        @Nullable Webhook http) {
    /** Leaves out the command and the environment, which may hold secrets. */
    @Override
    public String toString() {
        return "McpServer[" + name + "]";
    }
}
