package dev.weir.connectors.tool;

import dev.weir.connectors.Daemons;
import dev.weir.connectors.provider.Secrets;
import dev.weir.policy.config.McpServer;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Carries the SDK's messages to and from a program.
 *
 * <p>The SDK's own transport tells nobody when the program dies, and goes deaf at the first line that is not a message.
 */
final class StdioTransport implements McpClientTransport {
    private static final Logger LOG = LoggerFactory.getLogger(StdioTransport.class);
    private static final long LAST_WORDS_MS = 200;

    private final String name;
    private final Program program;
    private final McpJsonMapper mapper;
    private final Secrets secrets;
    private final Consumer<String> onEnd;
    /** A write blocks while the program does not read. */
    private final ExecutorService writer = Daemons.pool("weir-mcp-write", 1);

    /** {@code onEnd} is told, perhaps twice, why no more answers will come. */
    StdioTransport(McpServer server, McpJsonMapper mapper, Secrets secrets, Consumer<String> onEnd) throws IOException {
        this.name = server.name();
        this.program = Program.start(server, secrets);
        this.mapper = mapper;
        this.secrets = secrets;
        this.onEnd = onEnd;
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        return Mono.fromRunnable(() -> {
            Daemons.start("weir-mcp-read", () -> {
                Program.readLines(program.process().getInputStream(), line -> receive(line, handler));
                endSoon();
            });
            // A child of the program may keep its output open.
            Mono.fromFuture(program.process().onExit()).subscribe(ended -> endSoon());
        });
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.create(sent -> writer.execute(() -> {
            if (!program.process().isAlive()) {
                sent.error(new McpFault(Verdict.UNREACHED, ending()));
                return;
            }
            try {
                OutputStream input = program.process().getOutputStream();
                input.write(mapper.writeValueAsBytes(message));
                input.write('\n');
                input.flush();
                sent.success();
            } catch (IOException e) {
                sent.error(e);
                endSoon();
            }
        }));
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.<Void>fromRunnable(() -> program.stop(() -> {
                    writer.execute(this::closeInput);
                    writer.shutdown();
                }))
                .subscribeOn(Schedulers.boundedElastic());
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return mapper.convertValue(data, type);
    }

    private void receive(String line, Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        try {
            handler.apply(Mono.just(McpSchema.deserializeJsonRpcMessage(mapper, line)))
                    .subscribe();
        } catch (IOException | RuntimeException e) {
            if (!line.isBlank()) {
                LOG.warn(
                        "MCP server {} wrote a line that is no message, or is too long: {}",
                        name,
                        secrets.cleanError(line));
            }
        }
    }

    /** The wait lets the last answers be read, and the exit status be known. */
    private void endSoon() {
        Mono.delay(Duration.ofMillis(LAST_WORDS_MS)).subscribe(due -> onEnd.accept(ending()));
    }

    private String ending() {
        return program.process().isAlive()
                ? "the MCP server's program has closed its pipes"
                : "the MCP server's program ended with status "
                        + program.process().exitValue();
    }

    private void closeInput() {
        try {
            program.process().getOutputStream().close();
        } catch (IOException e) {
            LOG.debug("The input of MCP server {} was closed already", name, e);
        }
    }
}
