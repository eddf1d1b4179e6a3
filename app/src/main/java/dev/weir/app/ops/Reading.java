package dev.weir.app.ops;

import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Connection;
import dev.weir.app.runtime.DataDir;
import dev.weir.client.Topic;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.Site;
import dev.weir.policy.config.DatabaseAddress;
import dev.weir.policy.config.LedgerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ledger as readers get it: never older than their question. It is opened by its first use. Thread-safe. */
public final class Reading implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reading.class);
    private static final long TURN_MS = 200;
    private static final long TELL_AFTER_MS = 3_000;

    private final Supplier<Ledger> opening;
    private final @Nullable Duration patience;
    private final Consumer<String> notices;
    private volatile boolean followed;
    private @Nullable Ledger ledger;
    private @Nullable CompletableFuture<Void> nextTurn;

    private Reading(
            LedgerSettings settings,
            Connection connection,
            Path dataDir,
            @Nullable Duration patience,
            Consumer<String> notices) {
        this.opening = () -> open(settings, connection, dataDir);
        this.patience = patience;
        this.notices = notices;
    }

    private static Ledger open(LedgerSettings settings, Connection connection, Path dataDir) {
        String pipeline = connection.pipelineId();
        DatabaseAddress database = settings.database();
        // A folder may serve several pipelines in turn, and each has a ledger of its own.
        Site.Engine engine = database == null
                ? new Site.Sqlite(DataDir.shared(dataDir).resolve("ledger-" + pipeline + ".sqlite"))
                : new Site.Postgres(database.url(), database.username(), database.password(), settings.schema());
        return new Ledger(
                new Site(engine, settings.retention(), settings.keepsPayloads()),
                pipeline,
                connection.cluster(),
                connection.admin(),
                connection.records());
    }

    /** For a command, which waits however long the ledger takes, and says so. */
    public static Reading patient(
            LedgerSettings settings, Connection connection, Path dataDir, Consumer<String> notices) {
        return new Reading(settings, connection, dataDir, null, notices);
    }

    /** For a server, which refuses a read when the ledger is further behind. */
    public static Reading within(Duration patience, LedgerSettings settings, Connection connection, Path dataDir) {
        return new Reading(settings, connection, dataDir, patience, notice -> {});
    }

    /** Keeps the ledger up to date from now on. */
    public void follow() {
        asItIs().follow();
        followed = true;
    }

    /** For a page that asks again and again, so it takes the ledger as it is if that is being kept up to date. */
    Ledger recent() {
        return followed ? asItIs() : fresh(Topic.EVENTS, Topic.CASES, Topic.DLQ, Topic.REPLAYS);
    }

    public synchronized Ledger asItIs() {
        if (ledger == null) {
            ledger = opening.get();
        }
        return ledger;
    }

    /** With all that those topics hold now. */
    Ledger fresh(Topic... topics) {
        CompletableFuture<Void> caughtUp = asItIs().catchUp(Set.of(topics));
        try {
            if (patience != null) {
                caughtUp.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS).join();
            } else if (!caughtUp.thenApply(done -> true)
                    .completeOnTimeout(false, TELL_AFTER_MS, TimeUnit.MILLISECONDS)
                    .join()) {
                notices.accept("The ledger is catching up with the topics.");
                caughtUp.join();
            }
            return asItIs();
        } catch (CompletionException e) {
            if (patience == null) {
                throw CannotRun.of("The ledger cannot catch up", e);
            }
            LOG.debug("A read was refused", e);
            throw new Refused(
                    Refused.Kind.BEHIND, "This instance's ledger is behind the topics. Try again in a moment.");
        }
    }

    /** Completes after a short while in which the ledger has moved on. However many wait for a change, they share one look. */
    public synchronized CompletableFuture<Void> nextTurn() {
        if (nextTurn == null || nextTurn.isDone()) {
            nextTurn = new CompletableFuture<Void>()
                    .completeOnTimeout(null, TURN_MS, TimeUnit.MILLISECONDS)
                    .thenCompose(due -> asItIs().catchUp(Set.of(Topic.EVENTS))
                            .completeOnTimeout(null, TURN_MS, TimeUnit.MILLISECONDS))
                    .exceptionally(fault -> null);
        }
        return nextTurn;
    }

    @Override
    public synchronized void close() {
        if (ledger != null) {
            ledger.close();
        }
    }
}
