package dev.weir.bench.peer;

import dev.weir.bench.peer.ChatEndpoint.RateLimited;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One instance's retries, breaker and rate limiter, from the outside in. */
final class Guard {
    static final ScheduledExecutorService TIMER = Executors.newSingleThreadScheduledExecutor(work -> {
        var thread = new Thread(work, "peer");
        thread.setDaemon(true);
        return thread;
    });

    private static final int FAULTS_TO_OPEN = 5;
    private static final IntervalFunction BACKOFF =
            IntervalFunction.ofExponentialRandomBackoff(Duration.ofSeconds(2), 2, 0.3, Duration.ofSeconds(30));

    private final Retry faults = Retry.of(
            "faults",
            RetryConfig.custom()
                    .maxAttempts(3)
                    .intervalFunction(BACKOFF)
                    .ignoreExceptions(RateLimited.class)
                    .build());
    private final Retry rateLimits = Retry.of(
            "rate limits",
            RetryConfig.custom()
                    .maxAttempts(10)
                    .intervalBiFunction(
                            (attempt, outcome) -> outcome.getLeft() instanceof RateLimited limited && limited.waitMs > 0
                                    ? Long.valueOf(limited.waitMs)
                                    : BACKOFF.apply(attempt))
                    .retryExceptions(RateLimited.class)
                    .build());
    private final Retry whileOpen = Retry.of(
            "open breaker",
            RetryConfig.custom()
                    .maxAttempts(Integer.MAX_VALUE)
                    .waitDuration(Duration.ofMillis(200))
                    .retryExceptions(CallNotPermittedException.class)
                    .build());
    private final CircuitBreaker breaker;
    private final @Nullable RateLimiter limiter;

    Guard(Tuning tuning, Duration probeAfter, Duration reopenFor) {
        breaker = CircuitBreaker.of(
                "model",
                CircuitBreakerConfig.custom()
                        .slidingWindowSize(FAULTS_TO_OPEN)
                        .minimumNumberOfCalls(FAULTS_TO_OPEN)
                        .failureRateThreshold(100)
                        .waitIntervalFunctionInOpenState(opening -> (opening == 1 ? probeAfter : reopenFor).toMillis())
                        .permittedNumberOfCallsInHalfOpenState(1)
                        .ignoreExceptions(RateLimited.class)
                        .writableStackTraceEnabled(false)
                        .build());
        Integer perMinute = tuning.callsPerMinute();
        // One permit at a time: a whole minute's at once would overrun a sliding window.
        limiter = perMinute == null
                ? null
                : RateLimiter.of(
                        "model",
                        RateLimiterConfig.custom()
                                .limitForPeriod(1)
                                .limitRefreshPeriod(Duration.ofMinutes(1).dividedBy(perMinute))
                                .timeoutDuration(Duration.ofDays(1))
                                .build());
    }

    CompletionStage<String> call(Supplier<CompletionStage<String>> call) {
        Supplier<CompletionStage<String>> guarded = breaker.decorateCompletionStage(() -> paced(call));
        for (Retry retry : List.of(whileOpen, rateLimits, faults)) {
            guarded = Retry.decorateCompletionStage(retry, TIMER, guarded);
        }
        return guarded.get();
    }

    /** Reserves the permit, since the limiter's own decorator would block a thread to wait for it. */
    private CompletionStage<String> paced(Supplier<CompletionStage<String>> call) {
        if (limiter == null) {
            return call.get();
        }
        var whenDue = CompletableFuture.delayedExecutor(limiter.reservePermission(), TimeUnit.NANOSECONDS, TIMER);
        return CompletableFuture.supplyAsync(call, whenDue).thenCompose(Function.identity());
    }
}
