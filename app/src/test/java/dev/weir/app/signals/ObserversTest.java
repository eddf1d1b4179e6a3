package dev.weir.app.signals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class ObserversTest {
    private static Config config(String more) throws ConfigException {
        return ConfigLoader.parse(
                "providers: {p: {base_url: 'http://127.0.0.1:1'}}\nmodels: {m: {}}\ntasks: {t: {models: m}}\n" + more,
                Path.of("."),
                Map.of());
    }

    private static Event failure(String task, String model) {
        return Json.read("""
                {"type": "attempted", "at": "2026-03-10T12:00:00Z", "execution_id": "e", "request_id": "r", "task_type": "%s",
                 "attempt": {"kind": "call", "model": "%s", "outcome": "timeout", "latency_ms": 5, "errors": []},
                 "call": {"step": "answer", "tokens_in": 1, "tokens_out": 1}}
                """.formatted(task, model).getBytes(UTF_8), Event.class);
    }

    @Test
    void namesThatAreNotInTheFileShareOneSeries() throws ConfigException {
        try (var metrics = new Metrics(config(""))) {
            IntStream.range(0, 100)
                    .forEach(index -> metrics.observer().published(failure("t" + index, "m" + index), List.of()));

            assertThat(metrics.scrape().lines().filter(line -> line.startsWith("weir_attempts_total")))
                    .containsExactly(
                            "weir_attempts_total{kind=\"call\",model=\"(unknown)\",outcome=\"timeout\",task=\"(unknown)\"} 100.0");
        }
    }

    @Test
    void ticketsLeaveTheGaugeWithTheirPartition() throws ConfigException {
        try (var metrics = new Metrics(config(""))) {
            metrics.observer().waiting(0, Map.of("m", 3));
            metrics.observer().waiting(1, Map.of("m", 4));
            assertThat(metrics.scrape()).contains("weir_waiting_requests{model=\"m\"} 7.0");

            metrics.observer().waiting(1, Map.of());
            assertThat(metrics.scrape()).contains("weir_waiting_requests{model=\"m\"} 3.0");
        }
    }

    @Test
    void aFloodOfFailuresIsCountedAndNotWritten() {
        var written = new ListAppender<ILoggingEvent>();
        written.start();
        var logger = (Logger) LoggerFactory.getLogger(EventLog.class);
        logger.addAppender(written);
        Event event = failure("t", "m");
        try (var log = new EventLog()) {
            IntStream.range(0, 50_000).forEach(index -> log.published(event, List.of()));
        } finally {
            logger.detachAppender(written);
        }

        long skipped = written.list.stream()
                .flatMap(line -> line.getKeyValuePairs().stream())
                .filter(pair -> pair.key.equals("skipped"))
                .mapToLong(pair -> (Long) pair.value)
                .sum();
        assertThat(written.list.stream()
                        .filter(line -> line.getMessage().equals("An attempt failed"))
                        .count())
                .isBetween(1_000L, 2_000L)
                .isEqualTo(50_000 - skipped);
    }

    @Test
    void aCollectorThatNeverAnswersHoldsUpNothing() throws Exception {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Config config = config("tracing: {endpoint: 'http://127.0.0.1:" + silent.getLocalPort() + "'}");
            Event event = failure("t", "m");

            assertTimeoutPreemptively(Duration.ofSeconds(20), () -> {
                try (var traces = new Traces(config, config.monitoring().tracing(), "one")) {
                    IntStream.range(0, 50_000).forEach(index -> traces.published(event, List.of()));
                }
            });
        }
    }

    @Test
    void theSampleAppliesToNewTraces() {
        Sampler tenth = Sampler.traceIdRatioBased(0.1);

        assertThat(IntStream.range(0, 10_000)
                        .filter(index -> TraceIds.of("e" + index, List.of(), tenth) != null)
                        .count())
                .isBetween(900L, 1_100L);
    }
}
