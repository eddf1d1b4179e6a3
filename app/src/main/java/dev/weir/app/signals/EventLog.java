package dev.weir.app.signals;

import com.google.common.util.concurrent.MoreExecutors;
import dev.weir.connectors.Daemons;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.machine.Header;
import dev.weir.topology.Observer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/** Logs how attempts and requests end, on a thread of its own. Past 100 lines a second it only counts them. */
public final class EventLog implements Observer, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);

    private static final int BURST = 1_000;
    private static final int LINES_PER_TURN = 25;
    private static final long TURN_MS = 250;

    private final boolean failures = LOG.isInfoEnabled();
    private final boolean successes = LOG.isDebugEnabled();

    /** Only the writer gives permits back, so the queue stays bounded when the disk or the pipe stalls. */
    private final Semaphore allowance = new Semaphore(BURST);

    private final Queue<LoggingEventBuilder> lines = new ConcurrentLinkedQueue<>();
    private final LongAdder skipped = new LongAdder();
    private final ScheduledExecutorService writer = Daemons.timer("weir-event-log");

    public EventLog() {
        var _ = writer.scheduleWithFixedDelay(this::write, TURN_MS, TURN_MS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void published(Event event, List<Header> headers) {
        Attempt attempt = event.attempt();
        Result result = event.result();
        if (attempt != null) {
            boolean good = attempt.outcome() == Outcome.SUCCESS;
            if (admits(good)) {
                lines.add(line(event, good)
                        .setMessage(good ? "An attempt succeeded" : "An attempt failed")
                        .addKeyValue("model", attempt.model())
                        .addKeyValue("kind", attempt.kind().label())
                        .addKeyValue("outcome", attempt.outcome().label())
                        .addKeyValue("http_status", attempt.httpStatus())
                        .addKeyValue("latency_ms", Long.valueOf(attempt.latencyMs())));
            }
        } else if (result != null) {
            boolean good = result.status() == Result.Status.SUCCESS;
            if (admits(good)) {
                lines.add(line(event, good)
                        .setMessage(message(result.status()))
                        .addKeyValue("status", result.status().label())
                        .addKeyValue(
                                "reason",
                                result.failureReason() == null
                                        ? null
                                        : result.failureReason().label())
                        .addKeyValue("case_id", result.caseId())
                        .addKeyValue("latency_ms", Long.valueOf(result.latencyMs())));
            }
        }
    }

    @Override
    public void close() {
        writer.execute(this::write);
        MoreExecutors.shutdownAndAwaitTermination(writer, Duration.ofSeconds(2));
    }

    private boolean admits(boolean good) {
        if (!(good ? successes : failures)) {
            return false;
        }
        boolean admitted = allowance.tryAcquire();
        if (!admitted) {
            skipped.increment();
        }
        return admitted;
    }

    private void write() {
        for (LoggingEventBuilder line; (line = lines.poll()) != null; ) {
            line.log();
        }
        long count = skipped.sumThenReset();
        if (count > 0) {
            LOG.atInfo()
                    .addKeyValue("skipped", Long.valueOf(count))
                    .log("Lines were left out. The ledger has every attempt");
        }
        allowance.release(Math.min(LINES_PER_TURN, BURST - allowance.availablePermits()));
    }

    private static LoggingEventBuilder line(Event event, boolean good) {
        return LOG.atLevel(good ? Level.DEBUG : Level.INFO)
                .addKeyValue("request_id", event.requestId())
                .addKeyValue("execution_id", event.executionId())
                .addKeyValue("tenant", event.tenantId())
                .addKeyValue("task", event.taskType());
    }

    private static String message(Result.Status status) {
        return switch (status) {
            case SUCCESS -> "A request succeeded";
            case DEGRADED -> "A request got a degraded answer";
            case TRIAGE -> "A case was opened";
            case FAILED -> "A request failed";
        };
    }
}
