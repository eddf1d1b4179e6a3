package dev.weir.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Closer;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.client.Topic;
import dev.weir.model.Event;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.host.Codec;
import dev.weir.policy.machine.Header;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.request.Intake;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Takes the rows of a plan through an instance, and hands over one result each, in the plan's order. */
public final class Batch implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(25);

    private final Closer closer = new Closer();
    private final Config config;
    private final Plan plan;
    private final Instance instance;
    private final Progress progress;
    private final Sink sink;
    private final Journal journal;
    private final Producer<byte[], byte[]> producer;
    private final Feed feed;
    private final Tally tally = new Tally();
    private final CompletableFuture<CannotRun> failure;
    private Window window = new Window(0);
    private @Nullable Result lastSetupFault;
    private long submitted;
    private long delivered;

    /** Takes each result as one line of JSON. */
    public interface Sink {
        void accept(byte[] result) throws IOException;

        default void flush() throws IOException {}
    }

    public Batch(Config config, Plan plan, Instance instance, DataDir dataDir, Progress progress, Sink sink) {
        this.config = config;
        this.plan = plan;
        this.instance = instance;
        this.progress = progress;
        this.sink = sink;
        this.failure = instance.failure();
        this.journal = closer.add(new Journal(dataDir));
        this.producer = instance.cluster().producer(Map.of());
        closer.add(() -> producer.close(Duration.ofSeconds(5)));
        this.feed = closer.add(new Feed(instance, journal));
    }

    /** Starts the instance and works until every row has a result or {@code stopped}. */
    public Tally run(BooleanSupplier stopped) throws IOException {
        cancelWhatIsNoLongerWanted();
        CompletableFuture<Void> ready = instance.start();
        Feed.Listener listener = listener();
        while (!ready.isDone() && !stopped.getAsBoolean() && !failure.isDone()) {
            feed.poll(POLL, listener);
        }
        feed.catchUp(listener);
        window = new Window(System.currentTimeMillis());
        while (delivered < plan.size() && !stopped.getAsBoolean() && !failure.isDone() && !window.isMisconfigured()) {
            submitSome();
            deliver(false);
            progress.show(tally, plan.size(), instance.runningCalls(), System.currentTimeMillis());
            feed.poll(window.size() == 0 ? Duration.ZERO : POLL, listener);
        }
        deliver(true);
        progress.clear();
        if (failure.isDone()) {
            throw failure.join();
        }
        if (window.isMisconfigured()) {
            throw misconfigured(requireNonNull(lastSetupFault));
        }
        return tally;
    }

    public long rowsLeft() {
        return plan.size() - tally.done();
    }

    @Override
    public void close() {
        closer.close();
    }

    /** Rows that a stopped run left in the pipeline would otherwise be paid for, though nobody asks for them now. */
    private void cancelWhatIsNoLongerWanted() {
        for (Journal.Pending pending : journal.pending()) {
            if (!plan.holds(pending.identity())) {
                var cancel = new RunMessage.Command(
                        UUID.randomUUID().toString(), RunMessage.Action.CANCEL, "weir run", null, null);
                byte[] key = Intake.key(pending.tenantId(), pending.key()).getBytes(UTF_8);
                send(new ProducerRecord<>(instance.cluster().name(Topic.COMMANDS), key, Codec.encode(cancel)));
                Task task = config.tasks().get(pending.task());
                if (task == null || !task.definition().equals(pending.definition())) {
                    journal.disown(pending);
                }
            }
        }
        producer.flush();
    }

    private void submitSome() {
        long now = System.currentTimeMillis();
        for (int rows = 0; rows < 2_000 && submitted < plan.size() && window.hasRoom(now); rows++, submitted++) {
            Plan.Entry entry = plan.entry(submitted);
            String identity = entry.identity();
            if (identity == null) {
                tally.add(Status.FAILED, null);
            } else if (!entry.repeat()) {
                Status status = journal.page(identity).status();
                if (status == Status.SUCCESS || status == Status.TRIAGE) {
                    tally.reuse(status);
                } else {
                    submit(entry, identity);
                }
            }
        }
    }

    private void submit(Plan.Entry entry, String identity) {
        byte[] key = journal.submit(entry, requireNonNull(config.tasks().get(entry.task())))
                .getBytes(UTF_8);
        var record = new ProducerRecord<>(instance.cluster().name(Topic.REQUESTS), key, plan.request(submitted));
        Header defaultId = Intake.defaultId(entry.requestId());
        record.headers().add(Intake.IDENTITY_HEADER, key).add(defaultId.name(), defaultId.value());
        window.enter(identity, record.value().length);
        send(record);
    }

    private void send(ProducerRecord<byte[], byte[]> record) {
        var unused = producer.send(record, (stored, fault) -> {
            if (fault != null) {
                failure.complete(CannotRun.of("Kafka did not take a record for " + record.topic(), fault));
            }
        });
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

    private Feed.Listener listener() {
        return new Feed.Listener() {
            @Override
            public void finished(String identity, Result result) {
                if (window.holds(identity)) {
                    boolean wasSound = !window.isMisconfigured();
                    window.leave(identity, result.failureReason());
                    tally.add(result.status(), result.costUsd());
                    lastSetupFault = wasSound ? result : lastSetupFault;
                }
            }

            @Override
            public void waiting(Event event) {
                progress.waiting(event);
            }
        };
    }

    private CannotRun misconfigured(Result last) {
        String cause = last.attempts().stream()
                .reduce((earlier, later) -> later)
                .map(attempt -> attempt.model() + " says: " + String.join(" ", attempt.errors()) + "\n")
                .orElse("");
        return new CannotRun("Stopped after %d %s failures in a row. %sMend that and run again; %d rows are pending."
                .formatted(
                        Window.SETUP_FAULTS_TO_STOP,
                        requireNonNull(last.failureReason()).label(),
                        cause,
                        rowsLeft()));
    }
}
