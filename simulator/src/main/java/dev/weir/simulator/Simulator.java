package dev.weir.simulator;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionException;

/**
 * A fake provider. The end of a request's path picks the dialect: {@code /chat/completions}, {@code /messages} or
 * {@code :generateContent}, and for embeddings {@code /embeddings} or {@code :batchEmbedContents}.
 * {@code GET /stats} counts calls by model and status.
 */
public final class Simulator implements AutoCloseable {
    private static final int CALLS_KEPT = 1_000_000;
    private static final int ACCEPT_BACKLOG = 65_535;

    private final Vertx vertx;
    private final String host;
    private final int port;
    private final CallHandler handler;
    private final CallLog log;

    private Simulator(Vertx vertx, String host, int port, CallHandler handler, CallLog log) {
        this.vertx = vertx;
        this.host = host;
        this.port = port;
        this.handler = handler;
        this.log = log;
    }

    /** Blocks until it listens. Port 0 takes a free one. */
    public static Simulator start(String host, int port, Script script) throws IOException {
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        var log = new CallLog(CALLS_KEPT);
        var handler = new CallHandler(vertx, log, script);
        var options = new HttpServerOptions()
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setHttp2ClearTextEnabled(false)
                .setHandle100ContinueAutomatically(true);
        try {
            HttpServer server = vertx.createHttpServer(options)
                    .requestHandler(handler)
                    .listen(port, host)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return new Simulator(vertx, host, server.actualPort(), handler, log);
        } catch (CompletionException | IllegalArgumentException e) {
            vertx.close().await();
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw new IOException("cannot listen on " + host + " port " + port + ": " + cause.getMessage(), cause);
        }
    }

    public int port() {
        return port;
    }

    /** {@code http://host:port}, with no path. */
    public String url() {
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** Replaces the script for calls that arrive from now on. */
    public void script(Script script) {
        handler.script(script);
    }

    /** Calls for embeddings have a script of their own, so that they use up no response that was meant for a chat. */
    public void embeddingScript(Script script) {
        handler.embeddingScript(script);
    }

    /** The latest million calls, oldest first. */
    public List<CallRecord> calls() {
        return log.latest();
    }

    public long callCount() {
        return log.total();
    }

    /** Drops every open call and frees the port. */
    @Override
    public void close() {
        vertx.close().await();
    }
}
