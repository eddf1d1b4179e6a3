package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.app.batch.Batch;
import dev.weir.app.batch.Plan;
import dev.weir.app.batch.Progress;
import dev.weir.app.batch.Tally;
import dev.weir.app.input.InputException;
import dev.weir.app.input.ReadOptions;
import dev.weir.app.input.RowReader;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        header = "Work through a file of requests.",
        description = {
            "Prints one result per row as JSON Lines, in the file's order. Run it again to resume: rows that"
                    + " succeeded or await review are not paid for again, and failed rows are worked again."
        },
        footer = {"%nExample:", "  weir run invoices.csv --task invoice --id-column number > results.jsonl"})
final class RunCommand extends PipelineAction {
    @Parameters(paramLabel = "FILE", description = "JSON Lines, a JSON array or CSV; - is stdin.")
    String file = "";

    @Option(names = "--task", paramLabel = "TASK", description = "The task of rows that name none.")
    @Nullable
    String task;

    @Option(names = "--id-column", paramLabel = "NAME", description = "The column or field that gives request_id.")
    @Nullable
    String idColumn;

    @Option(names = "--limit", paramLabel = "N", description = "Work only the first N rows.")
    long limit = Long.MAX_VALUE;

    RunCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Config config = loadConfig();
        checkOptions(config);
        try (InputStream in = open();
                DataDir data = claimDataDir();
                var plan = new Plan(config, data)) {
            try (RowReader rows = RowReader.open(in, file, new ReadOptions(task, idColumn, config.limits()))) {
                plan.read(rows, limit);
            } catch (InputException e) {
                throw new CannotRun((file.equals("-") ? "stdin" : file) + ", " + e.getMessage(), e);
            }
            if (plan.size() == 0) {
                say("There are no rows to work in %s.", file.equals("-") ? "the input" : file);
                return Weir.DONE;
            }
            return work(config, data, plan);
        }
    }

    private int work(Config config, DataDir data, Plan plan) throws IOException {
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        var progress = new Progress(terminal.err(), terminal.columns());
        long began = System.nanoTime();
        try (var instance = new Instance(config, data, 0);
                var batch = new Batch(config, plan, instance, data, progress, lines())) {
            Tally tally = batch.run(stop::isDone);
            if (batch.rowsLeft() > 0) {
                sayStopping(instance);
                say(
                        "Stopped with %,d of %,d rows pending. Run the same command to resume.",
                        batch.rowsLeft(), plan.size());
                return Weir.CANNOT_RUN;
            }
            say("%,d rows in %.1f s: %s", plan.size(), (System.nanoTime() - began) / 1e9, tally);
            return tally.allAnswered() ? Weir.DONE : Weir.SOME_FAILED;
        }
    }

    private void checkOptions(Config config) {
        if (limit < 0) {
            throw new CannotRun("--limit must be 0 or more.");
        }
        if (task != null && !config.tasks().containsKey(task)) {
            throw new CannotRun("--task names no task of " + configFile + ". It has: "
                    + String.join(", ", config.tasks().keySet()) + ".");
        }
    }

    private InputStream open() {
        if (file.equals("-")) {
            return terminal.in();
        }
        if (Files.isDirectory(Path.of(file))) {
            throw new CannotRun("Cannot read " + file + ": it is a folder");
        }
        try {
            return Files.newInputStream(Path.of(file));
        } catch (IOException e) {
            throw CannotRun.of("Cannot read " + file, e);
        }
    }

    private Batch.Sink lines() {
        var out = new BufferedOutputStream(terminal.out(), 1 << 16);
        return new Batch.Sink() {
            @Override
            public void accept(byte[] result) throws IOException {
                out.write(result);
                out.write('\n');
            }

            @Override
            public void flush() throws IOException {
                out.flush();
            }
        };
    }
}
