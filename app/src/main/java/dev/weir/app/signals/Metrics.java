package dev.weir.app.signals;

import dev.weir.app.ops.Operations;
import dev.weir.app.runtime.Instance;
import dev.weir.policy.config.Config;
import dev.weir.topology.Observer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayList;
import java.util.List;

/** The metrics of a serving instance, in Prometheus's text format. */
public final class Metrics implements AutoCloseable {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final List<Poll> polls = new ArrayList<>();
    private final Config config;
    private final FlowMeters flow;

    public Metrics(Config config) {
        this.config = config;
        this.flow = new FlowMeters(config, registry);
    }

    public Observer observer() {
        return flow;
    }

    /** Adds the gauges, and starts to read those that come from Kafka and the ledger. */
    public synchronized void watch(Instance instance, Operations operations, boolean followsLedger) {
        new JvmMemoryMetrics().bindTo(registry);
        collections.bindTo(registry);
        Gauge.builder("weir.running.calls", instance::runningCalls)
                .description("Jobs that this instance's executor holds")
                .register(registry);
        var probes = new FleetProbes(new Lag(config, instance.connection()), operations);
        polls.add(new Poll("kafka", registry, probes.ofKafka()));
        if (followsLedger) {
            polls.add(new Poll("ledger", registry, probes.ofLedger()));
        }
    }

    public synchronized String scrape() {
        polls.forEach(Poll::show);
        return registry.scrape();
    }

    @Override
    public synchronized void close() {
        polls.forEach(Poll::close);
        collections.close();
    }
}
