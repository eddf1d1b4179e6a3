package dev.weir.connectors.tool;

import dev.weir.connectors.provider.Secrets;
import dev.weir.model.Json;
import dev.weir.policy.config.McpServer;
import dev.weir.policy.config.Webhook;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.io.IOException;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/** Opens the way to an MCP server. */
final class McpTransports {
    /** Weir's mapper writes arguments as the text that they are, and reads decimals without rounding. */
    private static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(Json.MAPPER);

    private McpTransports() {}

    /** May block while a program starts. {@code onEnd} is told if the program ends. */
    static McpClientTransport open(McpServer server, Secrets secrets, Consumer<String> onEnd) throws IOException {
        return server.http() == null ? new StdioTransport(server, MAPPER, secrets, onEnd) : http(server.http());
    }

    private static McpClientTransport http(Webhook address) {
        return HttpClientStreamableHttpTransport.builder(address.url().toString())
                .jsonMapper(MAPPER)
                .resumableStreams(false)
                .addAsyncHttpRequestCustomizer((request, method, uri, body, context) -> {
                    // Weir needs no stream of the server's news, and the SDK takes a 404 for it as the session's end.
                    if (method.equals("GET")) {
                        return Mono.empty();
                    }
                    address.headers().forEach(request::setHeader);
                    return Mono.just(request.uri(address.url()));
                })
                .build();
    }
}
