package dev.weir.policy.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.JsonText;
import dev.weir.policy.check.Rule;
import dev.weir.policy.conversation.ToolSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A tool that Weir runs for an agent. It has exactly one of {@code http} and {@code mcp}.
 *
 * @param parameters a JSON Schema; null, as the description may be, until the tool's MCP server has told it
 * @param rules conditions over {@code arguments} and {@code input}
 * @param price of one call, in billionths of a dollar
 * @param retryWithRequired whether a call that failed is made once more without its optional arguments
 */
public record Tool(
        String name,
        @Nullable String description,
        @Nullable JsonText parameters,
        List<Rule> rules,
        @Nullable Webhook http,
        @Nullable Mcp mcp,
        Effects effects,
        Duration timeout,
        Retry retry,
        Model.Allowed limits,
        Model.Breaker circuit,
        int maxResultBytes,
        long price,
        @Nullable Duration cacheTtl,
        @Nullable String fallback,
        boolean retryWithRequired)
        implements Callee {
    public static final String ARGUMENTS = "arguments";

    /** {@code tool} is the server's name for it. */
    public record Mcp(McpServer server, String tool) {}

    public record Effects(boolean sideEffects, boolean idempotent, boolean approval, Duration approvalTimeout) {}

    public ToolSpec spec() {
        return new ToolSpec(name, description, requireNonNullElse(parameters, ToolSpec.NO_PARAMETERS), false);
    }

    /** Whether a call may run beside others: it changes nothing, costs nothing and never waits for a person. */
    public boolean isLight() {
        return !effects.sideEffects() && effects.idempotent() && !effects.approval() && price == 0;
    }

    /** The arguments for one more try, if the tool gets one and they have an optional one to leave out. */
    public Optional<JsonText> requiredOnly(JsonText arguments) {
        if (!retryWithRequired) {
            return Optional.empty();
        }
        ObjectNode all = (ObjectNode) arguments.tree();
        int count = all.size();
        all.retain(spec().parameters()
                .tree()
                .path("required")
                .valueStream()
                .map(JsonNode::asText)
                .toList());
        return all.size() < count ? Optional.of(JsonText.of(all)) : Optional.empty();
    }

    /** What the file says stands above what the server says. */
    public Tool describedAs(@Nullable String told, JsonText schema) {
        return new Tool(
                name,
                description != null ? description : told,
                requireNonNullElse(parameters, schema),
                rules,
                http,
                mcp,
                effects,
                timeout,
                retry,
                limits,
                circuit,
                maxResultBytes,
                price,
                cacheTtl,
                fallback,
                retryWithRequired);
    }
}
