package dev.weir.connectors.executor;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.weir.policy.config.Headroom;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** How much an executor has in flight, against what its sockets and its heap can hold. */
final class Capacity {
    private static final int MOST_JOBS = 20_000;

    private final long maxJobs;
    private final long maxBytes;
    private final AtomicInteger jobs = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    private Capacity(long maxJobs, long maxBytes) {
        this.maxJobs = maxJobs;
        this.maxBytes = maxBytes;
    }

    static Capacity ofThisProcess() {
        long files = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : Long.MAX_VALUE;
        // Some files are left for Kafka and RocksDB, and for the batch that crosses the line.
        long sockets = Math.max(files / 4, files - 3_000);
        return new Capacity(
                Math.min(MOST_JOBS, sockets), Headroom.ofThisProcess().payloadBytes());
    }

    void take(int size) {
        jobs.incrementAndGet();
        bytes.addAndGet(size);
    }

    void release(int size) {
        bytes.addAndGet(-size);
        jobs.decrementAndGet();
    }

    boolean isFull() {
        return jobs.get() >= maxJobs || bytes.get() >= maxBytes;
    }

    int jobs() {
        return jobs.get();
    }

    void awaitIdle(BooleanSupplier giveUp) {
        while (jobs.get() > 0 && !giveUp.getAsBoolean()) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
        }
    }
}
