package dev.weir.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.weir.client.Layout;
import dev.weir.client.RecordWriter;
import dev.weir.policy.gate.Desk;
import dev.weir.policy.host.Host;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Message;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.random.RandomGenerator;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one stateful processor. It gives a partition's machines their store, their clock and their way out. */
final class HostProcessor extends PacedProcessor<String, Message, Target, byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(HostProcessor.class);

    /** Timers run inside the transaction, so a flood of them must leave time for records and for the commit. */
    private static final long TIMER_BUDGET_NANOS = Duration.ofMillis(25).toNanos();

    private static final long COUNT_EVERY_MS = 1_000;

    private final List<Machine<?, ?>> machines;
    private final Set<HostProcessor> running;
    private final Layout layout;
    private final RecordWriter writer;
    private final Observer observer;
    private final RandomGenerator random;
    private @Nullable Host host;
    private long countedAt;

    /** {@code running} is shared by the instance's processors, and holds those that have a partition now. */
    HostProcessor(
            List<Machine<?, ?>> machines,
            Set<HostProcessor> running,
            Layout layout,
            RecordWriter writer,
            Observer observer,
            RandomGenerator random) {
        this.writer = writer;
        this.observer = observer;
        this.running = running;
        this.machines = machines;
        this.layout = layout;
        this.random = random;
    }

    /** Also runs when a task is revived after an abort, which discards what the old host held on the heap. */
    @Override
    public void init(ProcessorContext<Target, byte[]> context) {
        if (context.taskId().subtopology() != 0) {
            // Given the task of an intake that it does not have, Streams would run a second flow on the same state.
            throw new IllegalStateException("Other instances have seen the requests topic grow past the pipeline.");
        }
        super.init(context);
        running.add(this);
        var store = new StreamsStore(context.getStateStore(Wiring.STORE));
        var hubStore = new StreamsStore(context.getStateStore(Wiring.HUB_STORE));
        host = new Host(
                machines,
                context.taskId().partition(),
                store,
                hubStore,
                new Outbox(context, layout, writer, observer),
                random);
    }

    @Override
    void handle(Record<String, Message> record) {
        if (record.key() == null || record.value() == null) {
            LOG.warn(
                    "Skipped a record that Weir did not write, at {}", context().recordMetadata());
            return;
        }

        requireNonNull(host).deliver(record.key(), record.value(), context().currentSystemTimeMs());
    }

    @Override
    public void close() {
        if (running.remove(this)) {
            observer.waiting(context().taskId().partition(), Map.of());
        }
    }

    @Override
    boolean tick() {
        countWaiting();
        return withinBudget(requireNonNull(host)::wakeSome);
    }

    @Override
    boolean beforeCommit() {
        return withinBudget(requireNonNull(host)::wakeHubs);
    }

    private boolean withinBudget(LongPredicate wake) {
        long started = System.nanoTime();
        boolean woke = false;
        while (System.nanoTime() - started < TIMER_BUDGET_NANOS
                && wake.test(context().currentSystemTimeMs())) {
            woke = true;
        }
        return woke;
    }

    private void countWaiting() {
        long now = context().currentSystemTimeMs();
        if (Math.abs(now - countedAt) >= COUNT_EVERY_MS) {
            countedAt = now;
            observer.waiting(
                    context().taskId().partition(),
                    Maps.transformValues(
                            requireNonNull(host).hubs(Desk.class),
                            desk -> desk.line().waiting().tickets()));
        }
    }
}
