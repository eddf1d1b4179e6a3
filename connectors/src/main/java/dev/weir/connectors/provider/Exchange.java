package dev.weir.connectors.provider;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Reply.Circumstance;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.RequestOptions;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One HTTP request and its response, under one deadline and a limit on size. It runs on a single context. */
public final class Exchange<R> {
    /** An error is classified from its start, so the rest is not worth reading. */
    private static final int MAX_ERROR_BYTES = 256 << 10;

    private static final long HTTP2_CANCEL = 0x8;
    private static final long NO_TIMER = -1;

    private final Vertx vertx;
    private final ResponseReader<R> reader;
    private final int maxBytes;
    private final long timeoutMs;
    private final ReplySpace.Claim space;
    private final Promise<R> reply = Promise.promise();
    private final Buffer received = Buffer.buffer(0);
    private Runnable release = () -> {};
    private @Nullable HttpClientRequest request;
    private @Nullable HttpClientResponse response;
    private long nudging = NO_TIMER;
    private boolean ended;

    public Exchange(Vertx vertx, ResponseReader<R> reader, int maxBytes, long timeoutMs, ReplySpace.Claim space) {
        this.space = space;
        this.vertx = vertx;
        this.reader = reader;
        this.maxBytes = maxBytes;
        this.timeoutMs = timeoutMs;
    }

    /** The future never fails. */
    public Future<R> start(Lanes lanes, RequestOptions options, byte[] body) {
        guarded(() -> vertx.runOnContext(started -> guarded(() -> connect(lanes, options, body))));
        return reply.future();
    }

    private void connect(Lanes lanes, RequestOptions options, byte[] body) {
        if (timeoutMs <= 0) {
            expire();
            return;
        }
        Lanes.Lane lane = lanes.enter();
        long timer = vertx.setTimer(timeoutMs, due -> expire());
        release = () -> {
            vertx.cancelTimer(timer);
            vertx.cancelTimer(nudging);
            lanes.leave(lane);
        };
        lane.client().request(options).onComplete(opened -> guarded(() -> send(opened, body)), this::fail);
    }

    private void send(HttpClientRequest opened, byte[] body) {
        opened.exceptionHandler(this::fail);
        if (ended) {
            opened.reset(HTTP2_CANCEL);
            return;
        }
        request = opened;
        opened.send(Buffer.buffer(body)).onComplete(this::receive, this::fail);
    }

    private void receive(HttpClientResponse begun) {
        response = begun;
        begun.exceptionHandler(this::fail);
        Context context = vertx.getOrCreateContext();
        Runnable resume = () -> context.runOnContext(turn -> begun.resume());
        begun.handler(chunk -> append(begun, chunk, resume));
        begun.endHandler(last -> end(() -> classify(begun)));
        if (isOk(begun)
                && !reader.takesStart()
                && Numbers.count(begun.getHeader(HttpHeaders.CONTENT_LENGTH)) > maxBytes) {
            tooLarge();
        }
    }

    private void append(HttpClientResponse from, Buffer chunk, Runnable resume) {
        if (ended) {
            return;
        }
        int room = (isOk(from) ? maxBytes : MAX_ERROR_BYTES) - received.length();
        received.appendBuffer(chunk, 0, Math.min(room, chunk.length()));
        if (chunk.length() > room && isOk(from) && reader.takesStart()) {
            end(() -> {
                from.request().reset(HTTP2_CANCEL);
                return reader.classifyStart(from.statusCode(), from.headers(), received.getBytes());
            });
        } else if (chunk.length() > room) {
            tooLarge();
        } else if (!space.growTo(received.length(), resume)) {
            from.pause();
            if (nudging == NO_TIMER) {
                nudging = vertx.setPeriodic(ReplySpace.TURN_MS / 2, tick -> space.nudge(System.currentTimeMillis()));
            }
        }
    }

    private void tooLarge() {
        abandon(Outcome.TOO_LARGE, "the reply is larger than the limit of " + maxBytes + " bytes");
    }

    private void expire() {
        String missing = request == null ? "connection" : response == null ? "reply" : "whole reply";
        abandon(Outcome.TIMEOUT, "no " + missing + " within " + timeoutMs + " ms");
    }

    private void fail(Throwable fault) {
        String stage = request == null ? "cannot connect: " : "the connection broke before the reply was whole: ";
        abandon(Outcome.PROVIDER_ERROR, stage + describe(fault));
    }

    private void abandon(Outcome outcome, String error) {
        end(() -> {
            if (request == null) {
                return reader.fault(outcome, null, error, Circumstance.NEVER_SENT);
            }
            request.reset(HTTP2_CANCEL);
            if (response == null) {
                return reader.fault(outcome, null, error, Circumstance.UNANSWERED);
            }
            // An error status says more than whatever befell its body.
            return isOk(response)
                    ? reader.fault(outcome, response.statusCode(), error, Circumstance.UNANSWERED)
                    : classify(response);
        });
    }

    private R classify(HttpClientResponse from) {
        return reader.classify(from.statusCode(), from.headers(), received.getBytes());
    }

    /** Only the first ending counts: resetting a request, for one, makes it fail as well. */
    private void end(Supplier<R> ending) {
        if (ended) {
            return;
        }
        ended = true;
        R result;
        try {
            release.run();
            result = ending.get();
        } catch (RuntimeException e) {
            result = reader.fault(
                    Outcome.UNKNOWN_FAILURE, null, "the reply cannot be read: " + e, Circumstance.UNANSWERED);
        }
        reply.complete(result);
    }

    /** Vert.x throws, rather than fail a future, once it or a client is closed. */
    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private static boolean isOk(HttpClientResponse response) {
        return Classifier.isOk(response.statusCode());
    }

    /** A TLS or DNS fault keeps its reason in its cause. */
    private static String describe(Throwable fault) {
        String message = requireNonNullElse(fault.getMessage(), fault.getClass().getSimpleName());
        String reason = fault.getCause() == null ? null : fault.getCause().getMessage();
        return reason == null || message.contains(reason) ? message : message + " (" + reason + ")";
    }
}
