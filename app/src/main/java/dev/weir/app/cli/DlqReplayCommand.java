package dev.weir.app.cli;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.app.CannotRun;
import dev.weir.app.batch.Progress;
import dev.weir.app.ops.Backlog;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Replayer;
import dev.weir.app.ops.Words;
import dev.weir.ledger.DeadLetters;
import dev.weir.ledger.Selection;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        header = "Work dead letters again, each as a new execution.",
        description =
                "Takes the entries that are there when it starts. Each is replayed once, however often and from wherever this is run.",
        footer = {
            "%nExample:",
            "  weir dlq replay --from 0:120 --to 0:180 --dry-run",
            "  weir dlq replay --reason auth --rate 50"
        })
final class DlqReplayCommand extends PipelineAction {
    @Mixin
    DlqOptions options = new DlqOptions();

    @Mixin
    JsonOption json = new JsonOption();

    @Mixin
    ByOption by = new ByOption();

    @Option(names = "--dry-run", description = "List what would be replayed.")
    boolean dryRun;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Entries a second (default: 1000). The models' limits apply as ever.")
    @Nullable
    Double rate;

    @Option(names = "--to-task", paramLabel = "TASK", description = "Send them to this task in place of their own.")
    @Nullable
    String toTask;

    private long skipped;

    DlqReplayCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Selection selection = options.selection();
        double perSecond = Words.rate(rate);
        if (selection.equals(Selection.ALL) && !options.all) {
            throw new CannotRun(
                    "Select entries with --from, --to, --since, --reason, --task or --tenant, or give --all.");
        }
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        try (Visit visit = visit(loadConfig())) {
            Operations operations = visit.operations();
            Replayer replayer = operations.replayer(toTask, by.name);
            Backlog backlog = operations.backlog(selection);
            if (backlog.size() == 0) {
                say(
                        "There is nothing to replay.%s",
                        operations.backlog(selection.withReplayed()).size() == 0
                                ? ""
                                : " Those entries have been replayed already.");
                return Weir.DONE;
            }
            if (dryRun) {
                DlqListCommand.printGroups(terminal, json.on, operations.deadLetters(selection));
                say("%,d entries would be replayed.", backlog.size());
                return Weir.DONE;
            }
            long sent = replay(replayer, backlog, perSecond, stop);
            if (stop.isDone()) {
                throw new CannotRun(String.format(
                        Locale.ROOT, "Stopped after %,d of %,d entries. Run again to go on.", sent, backlog.size()));
            }
            report(visit, replayer, backlog, sent);
        }
        return skipped == 0 ? Weir.DONE : Weir.SOME_FAILED;
    }

    private long replay(Replayer replayer, Backlog backlog, double perSecond, CompletableFuture<Void> stop) {
        Progress progress = progress();
        long sent = replayer.replay(backlog.entries(), perSecond, new Replayer.Listener() {
            @Override
            public boolean sent(long count) {
                progress.count("replayed", count, backlog.size(), System.currentTimeMillis());
                return !stop.isDone();
            }

            @Override
            public void skipped(DeadLetters.Entry entry, String why) {
                skipped++;
                progress.notice("Skipped " + entry.partition() + ":" + entry.offset() + ": " + why + ".");
            }
        });
        progress.clear();
        return sent;
    }

    /** Only the flow knows which entries another replay reached first, so this waits for its word while that keeps coming. */
    private void report(Visit visit, Replayer replayer, Backlog backlog, long sent) {
        Operations.Taken taken = visit.operations().taken(replayer, backlog);
        for (Stopwatch still = Stopwatch.createStarted();
                taken.left() > skipped && still.elapsed().compareTo(visit.patience()) < 0; ) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
            Operations.Taken before = taken;
            taken = visit.operations().taken(replayer, backlog);
            if (!taken.equals(before)) {
                still.reset().start();
            }
        }
        long others = backlog.size() - skipped - taken.first();
        if (taken.left() > skipped) {
            say(
                    "%,d replays are stored. No instance has taken the last %,d; they are worked when one runs.",
                    sent, taken.left() - skipped);
        } else {
            say(
                    "Replayed %,d entries.%s",
                    taken.first(),
                    others == 0 ? "" : String.format(Locale.ROOT, " Another replay reached %,d first.", others));
        }
    }
}
