package dev.weir.app.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.weir.policy.config.Headroom;
import dev.weir.policy.config.HttpSettings.Role;
import dev.weir.policy.config.HttpSettings.Token;
import dev.weir.policy.config.Limits;
import dev.weir.policy.request.InvalidRequest;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Adds endpoints. Each call is let in first, then read within the limits, then handled off the event loop. */
final class Routes {
    /** A caller that stalls in its body must not keep its share of the heap. */
    private static final long BODY_WITHIN_MS = 60_000;

    private static final int SMALL_BYTES = 16 << 10;

    private static final int UNCHECKED_BYTES = 512 << 10;
    private static final Token NOBODY = new Token("", "nobody", Role.REVIEW, null);

    private final Router router;
    private final Access access;
    private final int maxBytes;
    private final Semaphore heap;
    private final WorkerExecutor threads;
    private final BooleanSupplier reachesKafka;

    /** May block. Whatever takes long must be left to the future. */
    interface Endpoint {
        CompletableFuture<Answer> handle(Exchange exchange) throws IOException, InvalidRequest;
    }

    Routes(Router router, Access access, Limits limits, WorkerExecutor threads, BooleanSupplier reachesKafka) {
        this(
                router,
                access,
                limits.maxBytes(),
                new Semaphore(Ints.saturatedCast(Math.max(
                        2L * limits.maxBytes(), Headroom.ofThisProcess().httpBytes()))),
                threads,
                reachesKafka);
    }

    private Routes(
            Router router,
            Access access,
            int maxBytes,
            Semaphore heap,
            WorkerExecutor threads,
            BooleanSupplier reachesKafka) {
        this.router = router;
        this.access = access;
        this.maxBytes = maxBytes;
        this.heap = heap;
        this.threads = threads;
        this.reachesKafka = reachesKafka;
    }

    /** For endpoints that must not share their threads with these. */
    Routes on(WorkerExecutor others) {
        return new Routes(router, access, maxBytes, heap, others, reachesKafka);
    }

    void get(String path, Endpoint endpoint, Role... allowed) {
        router.get(path)
                .handler(context -> serve(context, endpoint, request -> access.caller(request, Set.of(allowed))));
    }

    void post(String path, Endpoint endpoint, Role... allowed) {
        router.post(path)
                .handler(context -> serve(context, endpoint, request -> access.caller(request, Set.of(allowed))));
    }

    /** For an endpoint that checks a signature of its own. Until it has, a caller gets little of the heap, and none of other callers' share. */
    void postFromAnyone(String path, Endpoint endpoint) {
        var small =
                new Routes(router, access, UNCHECKED_BYTES, new Semaphore(32 * UNCHECKED_BYTES), threads, reachesKafka);
        router.post(path).handler(context -> small.serve(context, endpoint, request -> NOBODY));
    }

    private void serve(RoutingContext context, Endpoint endpoint, Function<HttpServerRequest, Token> admission) {
        HttpServerRequest request = context.request();
        MultiMap parameters =
                MultiMap.caseInsensitiveMultiMap().addAll(context.pathParams()).addAll(context.queryParams());
        Token caller;
        int share;
        try {
            caller = admission.apply(request);
            requireKafka(request);
            share = reserve(request);
        } catch (ApiError e) {
            e.answer().send(context.response());
            return;
        }
        var abandoned = new CompletableFuture<Void>();
        context.addEndHandler(ended -> {
            if (ended.failed()) {
                abandoned.complete(null);
            }
        });

        Context loop = context.vertx().getOrCreateContext();
        body(request)
                .timeout(BODY_WITHIN_MS, TimeUnit.MILLISECONDS)
                .compose(body -> threads.executeBlocking(
                        () -> endpoint.handle(new Exchange(caller, parameters, request.headers(), body, abandoned)),
                        false))
                .andThen(handled -> heap.release(share))
                .compose(answer -> Future.fromCompletionStage(answer, loop))
                .onComplete(answer -> answer.send(context.response()), fault -> {
                    if (!abandoned.isDone()) {
                        ApiError.of(fault).answer().send(context.response());
                    }
                });
    }

    /** Every POST writes to Kafka, whose client would keep the caller waiting for two minutes. */
    private void requireKafka(HttpServerRequest request) {
        if (request.method().equals(HttpMethod.POST) && !reachesKafka.getAsBoolean()) {
            throw new ApiError(503, "unavailable", "No Kafka broker answers, so nothing was stored. Try again.");
        }
    }

    private int reserve(HttpServerRequest request) {
        Long stated = Longs.tryParse(requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_LENGTH), ""));
        if (stated != null && stated > maxBytes) {
            throw tooLarge();
        }
        boolean streamed = request.method().equals(HttpMethod.POST)
                && (request.version() == HttpVersion.HTTP_2
                        || request.headers().contains(HttpHeaders.TRANSFER_ENCODING));
        long bytes = stated != null ? stated : streamed ? maxBytes : 0;
        int share = bytes <= SMALL_BYTES ? 0 : (int) bytes;
        if (!heap.tryAcquire(share)) {
            throw new ApiError(503, "busy", "Too many large requests are being read. Try again in a moment.");
        }
        return share;
    }

    private Future<byte[]> body(HttpServerRequest request) {
        if (request.method().equals(HttpMethod.GET)) {
            return Future.succeededFuture(new byte[0]);
        }
        Promise<byte[]> whole = Promise.promise();
        Buffer received = Buffer.buffer();
        request.handler(chunk -> {
            if (received.length() + chunk.length() > maxBytes) {
                whole.tryFail(tooLarge());
            } else if (!whole.future().isComplete()) {
                received.appendBuffer(chunk);
            }
        });
        request.exceptionHandler(fault -> whole.tryFail(ApiError.invalid("The body broke off.")));
        request.endHandler(end -> whole.tryComplete(received.getBytes()));
        return whole.future();
    }

    private ApiError tooLarge() {
        return new ApiError(413, "too_large", "The body is past the limit of " + maxBytes + " bytes.");
    }
}
