package dev.weir.topology;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** A processor that asks for commits at its thread's {@link CommitPace}. A commit covers all of the thread's tasks. */
abstract class PacedProcessor<K, V, L, W> extends ContextualProcessor<K, V, L, W> {
    /** Punctuation runs between polls, so this means as often as it can. */
    private static final Duration EVERY_ROUND = Duration.ofMillis(1);

    private @Nullable Cancellable rounds;
    private long lastRound;

    abstract void handle(Record<K, V> record);

    /** Does what is due without a record, and tells whether there was anything. */
    boolean tick() {
        return false;
    }

    /** Like {@link #tick}, for what is best done once, as the last thing in a transaction. */
    boolean beforeCommit() {
        return false;
    }

    @Override
    public void init(ProcessorContext<L, W> context) {
        super.init(context);
        scheduleRounds();
    }

    @Override
    public final void process(Record<K, V> record) {
        handle(record);
        long now = context().currentSystemTimeMs();
        CommitPace.ofThisThread().processed(now);
        if (now < lastRound) {
            // The clock has been set back, and punctuation would wait for it to catch up.
            requireNonNull(rounds).cancel();
            scheduleRounds();
        }
    }

    private void scheduleRounds() {
        lastRound = 0;
        rounds = context().schedule(EVERY_ROUND, PunctuationType.WALL_CLOCK_TIME, this::round);
    }

    /** Streams commits after it has punctuated every task, so each has its last word. */
    private void round(long now) {
        lastRound = now;
        CommitPace pace = CommitPace.ofThisThread();
        if (tick()) {
            pace.worked(now);
        }
        if (pace.isDue(now) && beforeCommit()) {
            pace.worked(now);
        }
        if (pace.takeTurn(now)) {
            context().commit();
        }
    }
}
