package dev.weir.bench.speed;

import dev.weir.bench.harness.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Sends requests to a service and counts its answers. One thread drives it, and is thrown at once a request fails. */
final class Traffic {
    /** Topping up by ticks, not by answers, keeps the load's own share of the processors small. */
    private static final Duration TICK = Duration.ofMillis(2);

    private final Service service;
    private final AtomicLong answered = new AtomicLong();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private long sent;

    Traffic(Service service) {
        this.service = service;
    }

    long answered() {
        return answered.get();
    }

    /** Waits for one answer, so that the time that a service takes to start is no part of its warm-up. */
    void awaitService() {
        var _ = send();
        drain();
    }

    /** A closed loop. It returns with its requests still outstanding, so that another can follow with no dip. */
    void saturate(int outstanding, Duration length) {
        long end = System.nanoTime() + length.toNanos();
        while (System.nanoTime() - end < 0) {
            if (sent - answered() < outstanding) {
                var _ = send();
            } else {
                Wait.pass(TICK);
            }
            requireNoFailure();
        }
    }

    /** An open loop, which keeps to its schedule however slowly the answers come. Gives the time that each took. */
    List<Duration> pace(int perSecond, Duration length) {
        Duration gap = Duration.ofSeconds(1).dividedBy(perSecond);
        List<CompletableFuture<Duration>> times = new ArrayList<>();
        long start = System.nanoTime();
        for (long index = 0; index < perSecond * length.toSeconds(); index++) {
            Wait.pass(gap.multipliedBy(index).minusNanos(System.nanoTime() - start));
            times.add(send());
        }
        drain();
        return times.stream().map(CompletableFuture::join).toList();
    }

    void drain() {
        Wait.until("every answer", () -> {
            requireNoFailure();
            return answered() == sent;
        });
    }

    private CompletableFuture<Duration> send() {
        Extraction.Request request = Extraction.request(Long.toString(sent++));
        long start = System.nanoTime();
        return service.submit(request).handle((answer, fault) -> {
            if (fault == null) {
                answered.incrementAndGet();
            } else {
                failure.compareAndSet(null, fault);
            }
            return Duration.ofNanos(System.nanoTime() - start);
        });
    }

    private void requireNoFailure() {
        Throwable fault = failure.get();
        if (fault != null) {
            throw new IllegalStateException("a request did not succeed", fault);
        }
    }
}
