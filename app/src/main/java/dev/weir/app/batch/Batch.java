package dev.weir.app.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Closer;
import dev.weir.app.runtime.Instance;
import dev.weir.client.Partitions;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.config.Config;
import dev.weir.policy.money.BudgetMachine;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the rows of a plan through an instance, and hands over one result each, in the plan's order. */
public final class Batch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Batch.class);
    private static final Duration POLL = Duration.ofMillis(25);

    /** Time for what the flow has committed to be read. */
    private static final long SETTLE_MS = 2_000;

    private static final Duration FLOW_PATIENCE = Duration.ofSeconds(30);

    private static final int ROWS_PER_ROUND = 2_000;

    private final Closer closer = new Closer();
    private final Plan plan;
    private final Journal journal;
    private final Instance instance;
    private final Progress progress;
    private final Sink sink;
    private final @Nullable String runAccount;
    private final String flowGroup;
    private final CompletableFuture<CannotRun> failure;
    private final Submitter submitter;
    private final Feed feed;
    private final Tally tally = new Tally();
    private final Window window = new Window();

    /** Why the run cannot go on, once it cannot. */
    private @Nullable String obstacle;

    private long submitted;
    private long delivered;

    /** Takes each result as one line of JSON. */
    public interface Sink {
        void accept(byte[] result) throws IOException;

        default void flush() throws IOException {}
    }

    public Batch(Config config, Plan plan, Journal journal, Instance instance, Progress progress, Sink sink) {
        this.plan = plan;
        this.journal = journal;
        this.instance = instance;
        this.progress = progress;
        this.sink = sink;
        this.runAccount = config.runAccount();
        this.flowGroup = config.kafka().applicationId();
        this.failure = instance.failure();
        this.submitter = closer.add(new Submitter(config, plan, journal, instance.connection(), failure));
        this.feed = closer.add(new Feed(instance, journal, new Listener()));
    }

    /** Starts the instance and works until every row has a result. If it stops before, it throws {@link CannotRun}. */
    public Tally run(BooleanSupplier interrupted) throws IOException {
        submitter.takeOver();
        CompletableFuture<Void> ready = instance.start();
        while (!ready.isDone() && !interrupted.getAsBoolean() && !failure.isDone()) {
            feed.poll(POLL);
        }
        feed.catchUp();
        while (delivered < plan.size() && !interrupted.getAsBoolean() && !failure.isDone() && obstacle == null) {
            submitSome();
            deliver(false);
            progress.show(tally, plan.size(), instance.runningCalls(), System.currentTimeMillis());
            feed.poll(window.size() == 0 ? Duration.ZERO : POLL);
        }
        if (window.size() > 0 && !failure.isDone()) {
            drain();
        }
        deliver(true);
        deliverEarlierResults();
        progress.clear();
        if (failure.isDone()) {
            throw failure.join();
        }
        if (runAccount != null) {
            submitter.cancelPending();
        }
        long pending = plan.size() - tally.done();
        if (pending > 0 || window.isMisconfigured()) {
            throw new CannotRun(String.format(
                    Locale.ROOT,
                    "%s\n%,d of %,d rows are pending%s. Run again to resume.",
                    requireNonNullElse(obstacle, "Stopped."),
                    pending,
                    plan.size(),
                    tally.done() == 0 ? "" : " (" + tally + ")"));
        }
        return tally;
    }

    @Override
    public void close() {
        closer.close();
    }

    /** Calls that are running are paid for, so their results are waited for and printed. */
    private void drain() {
        progress.stopping(instance.runningCalls());
        instance.drain();
        awaitFlow();
        int open = -1;
        while (window.size() != open && window.size() > 0) {
            open = window.size();
            for (long end = System.currentTimeMillis() + SETTLE_MS; System.currentTimeMillis() < end; ) {
                feed.poll(POLL);
            }
        }
    }

    /** Until it has taken every outcome so far. Should that fail, the next run finds their results. */
    private void awaitFlow() {
        Stopwatch waited = Stopwatch.createStarted();
        try {
            Map<TopicPartition, Long> marks = submitter.markOutcomes().get(FLOW_PATIENCE.toSeconds(), TimeUnit.SECONDS);
            while (!failure.isDone() && waited.elapsed().compareTo(FLOW_PATIENCE) < 0) {
                if (Partitions.covers(Partitions.readBy(instance.connection().admin(), flowGroup), marks)) {
                    return;
                }
                feed.poll(POLL);
            }
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn("The last outcomes could not be waited for", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void submitSome() {
        long now = System.currentTimeMillis();
        for (int rows = 0;
                rows < ROWS_PER_ROUND && submitted < plan.size() && window.hasRoom(now);
                rows++, submitted++) {
            Plan.Entry entry = plan.entry(submitted);
            String identity = entry.identity();
            if (identity == null) {
                tally.add(Status.FAILED, null);
            } else if (!entry.repeat()) {
                Journal.Page page = journal.page(identity);
                if (page.isSettled()) {
                    tally.reuse(requireNonNull(page.status()));
                } else {
                    window.enter(identity, submitter.submit(submitted));
                }
            }
        }
    }

    /** At the end of a run that stops early, rows without a result are passed over. */
    private void deliver(boolean last) throws IOException {
        for (; delivered < submitted; delivered++) {
            Plan.Entry entry = plan.entry(delivered);
            String identity = entry.identity();
            if (identity == null || !window.holds(identity)) {
                progress.clear();
                sink.accept(identity == null ? Json.bytes(requireNonNull(entry.failure())) : result(entry, identity));
            } else if (!last) {
                break;
            }
        }
        sink.flush();
    }

    /** A run that stops early has not come to every row, and its output may replace that of the run which did. */
    private void deliverEarlierResults() throws IOException {
        for (long index = submitted; index < plan.size(); index++) {
            Plan.Entry entry = plan.entry(index);
            String identity = entry.identity();
            if (identity == null) {
                continue;
            }
            Journal.Page page = journal.page(identity);
            if (page.isSettled()) {
                if (!entry.repeat()) {
                    tally.reuse(requireNonNull(page.status()));
                }
                progress.clear();
                sink.accept(result(entry, identity));
            }
        }
        sink.flush();
    }

    private byte[] result(Plan.Entry entry, String identity) {
        Journal.Page page = journal.page(identity);
        if (entry.repeat()) {
            tally.reuse(requireNonNull(page.status()));
        }
        byte[] json = journal.result(identity);
        // A row without an id is named for its place, and it may have moved since it was worked.
        return entry.requestId().equals(page.requestId())
                ? json
                : Json.bytes(Json.read(json, Result.class).withRequestId(entry.requestId()));
    }

    private final class Listener implements Feed.Listener {
        @Override
        public void finished(String identity, Result result) {
            boolean discarded = submitter.discards(identity, result);
            if (!window.holds(identity)) {
                return;
            }
            if (discarded) {
                submitter.submit(requireNonNull(plan.indexOf(identity)));
                return;
            }
            window.leave(identity, result.failureReason());
            tally.add(result.status(), result.costUsd());
            if (obstacle == null && window.isMisconfigured()) {
                obstacle = "Stopped after %d %s failures in a row.%s"
                        .formatted(
                                Window.SETUP_FAULTS_TO_STOP,
                                requireNonNull(result.failureReason()).label(),
                                lastError(result));
            }
        }

        @Override
        public void waiting(Event event) {
            if (runAccount != null && BudgetMachine.exhaustion(runAccount).equals(event.detail())) {
                obstacle = "Stopped at --max-cost: what is left of it cannot pay for another call.";
            }
            progress.waiting(event);
        }

        private static String lastError(Result result) {
            return result.attempts().stream()
                    .reduce((earlier, later) -> later)
                    .map(attempt -> " " + attempt.model() + " says: " + String.join(" ", attempt.errors()))
                    .orElse("");
        }
    }
}
