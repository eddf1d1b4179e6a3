package dev.weir.app.signals;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.MoreExecutors;
import dev.weir.connectors.Daemons;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gauges whose values come from a system that may be away. A thread of its own reads them, so a scrape never waits. While
 * the system does not answer they are left out, since an old value would look like health.
 */
final class Poll implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Poll.class);

    private static final long EVERY_MS = 5_000;
    private static final Duration STALE_AFTER = Duration.ofSeconds(45);

    /** The pause after a reading is at least this many times its length, so that a large DLQ does not keep the database busy. */
    private static final int REST = 10;

    private static final long LONGEST_PAUSE_MS = 25_000;

    /** One gauge, and how to get its values by their labels. */
    record Probe(String name, String help, Callable<Map<Tags, Long>> read) {}

    private record Values(Map<Probe, Map<Tags, Long>> byProbe, long atNanos) {}

    private final String source;
    private final Map<Probe, MultiGauge> gauges;
    private final ScheduledExecutorService timer;
    private volatile @Nullable Values latest;

    Poll(String source, MeterRegistry registry, List<Probe> probes) {
        this.source = source;
        this.gauges = Maps.toMap(
                probes,
                probe -> MultiGauge.builder(probe.name())
                        .description(probe.help())
                        .register(registry));
        this.timer = Daemons.timer("weir-metrics-" + source);
        Gauge.builder("weir.source.up", () -> fresh() == null ? 0 : 1)
                .description("Whether the gauges that come from there could be read")
                .tag("source", source)
                .register(registry);
        timer.execute(this::read);
    }

    /** Sets the gauges to the latest reading. */
    void show() {
        Values values = fresh();
        gauges.forEach((probe, gauge) -> {
            List<MultiGauge.Row<?>> rows = new ArrayList<>();
            if (values != null) {
                requireNonNull(values.byProbe().get(probe))
                        .forEach((tags, value) -> rows.add(MultiGauge.Row.of(tags, value)));
            }
            gauge.register(rows, true);
        });
    }

    @Override
    public void close() {
        timer.shutdownNow();
        MoreExecutors.shutdownAndAwaitTermination(timer, Duration.ofSeconds(1));
    }

    private @Nullable Values fresh() {
        Values values = latest;
        return values != null && System.nanoTime() - values.atNanos() < STALE_AFTER.toNanos() ? values : null;
    }

    private void read() {
        long started = System.nanoTime();
        try {
            Map<Probe, Map<Tags, Long>> values = new HashMap<>();
            for (Probe probe : gauges.keySet()) {
                values.put(probe, probe.read().call());
            }
            latest = new Values(values, System.nanoTime());
        } catch (Exception e) {
            if (latest != null && !timer.isShutdown()) {
                LOG.warn("The metrics that come from {} cannot be read: {}", source, e.toString());
            }
            latest = null;
        }
        long pause = Math.clamp(
                REST * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started), EVERY_MS, LONGEST_PAUSE_MS);
        if (!timer.isShutdown()) {
            var _ = timer.schedule(this::read, pause, TimeUnit.MILLISECONDS);
        }
    }
}
