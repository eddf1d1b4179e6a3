package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.app.batch.Batch;
import dev.weir.app.batch.CostCap;
import dev.weir.app.batch.Estimate;
import dev.weir.app.batch.Journal;
import dev.weir.app.batch.Plan;
import dev.weir.app.batch.Tally;
import dev.weir.app.input.InputException;
import dev.weir.app.input.RowReader;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        header = "Work through a file of requests.",
        description = {
            "Prints one result per row as JSON Lines, in the file's order. Run it again to resume: rows that"
                    + " succeeded or await review are not paid for again, and failed rows are worked again."
        },
        footer = {"%nExample:", "  weir run invoices.csv --task invoice --id-column number > results.jsonl"})
final class RunCommand extends PipelineAction {
    @Mixin
    FileOptions input = new FileOptions();

    @Option(names = "--limit", paramLabel = "N", description = "Work only the first N rows.")
    long limit = Long.MAX_VALUE;

    @Option(
            names = "--max-cost",
            paramLabel = "USD",
            description = "Stop before these rows have cost more, counting earlier runs.")
    @Nullable
    BigDecimal maxCost;

    @Option(names = "--dry-run", description = "Estimate the cost and the time, and make no call.")
    boolean dryRun;

    RunCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Config config = loadConfig();
        checkOptions();
        try (InputStream in = input.open(config, terminal);
                DataDir data = claimDataDir();
                var plan = new Plan(config, data);
                var journal = new Journal(data)) {
            try (RowReader rows = input.rows(in, config)) {
                plan.read(rows, limit);
            } catch (InputException e) {
                throw new CannotRun(input.name() + ", " + e.getMessage(), e);
            }
            if (plan.size() == 0) {
                say("There are no rows to work in %s.", input.name());
                return Weir.DONE;
            }
            Config capped = maxCost == null ? config : CostCap.apply(config, maxCost, plan, journal);
            return dryRun ? estimate(new Estimate(config, plan, journal)) : work(capped, data, plan, journal);
        }
    }

    private int estimate(Estimate estimate) throws IOException {
        for (String line : estimate.lines()) {
            terminal.print(line);
        }
        return estimate.hasInvalidRows() ? Weir.SOME_FAILED : Weir.DONE;
    }

    private int work(Config config, DataDir data, Plan plan, Journal journal) throws IOException {
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        long began = System.nanoTime();
        try (var instance = new Instance(config, data, 0, progress()::notice, stop);
                var batch = new Batch(config, plan, journal, instance, progress(), lines())) {
            if (instance.hasCompany()) {
                throw new CannotRun("A pipeline is running on the topics "
                        + config.kafka().topicPrefix() + "* at " + instance.cluster()
                        + ", and would share its requests with this run. Give the run its own kafka.topic_prefix.");
            }
            Tally tally = batch.run(stop::isDone);
            say(
                    "%,d %s in %.1f s: %s",
                    plan.size(), plan.size() == 1 ? "row" : "rows", (System.nanoTime() - began) / 1e9, tally);
            return tally.allAnswered() ? Weir.DONE : Weir.SOME_FAILED;
        }
    }

    private void checkOptions() {
        if (limit < 0) {
            throw new CannotRun("--limit must be 0 or more.");
        }
        if (maxCost != null && maxCost.signum() < 0) {
            throw new CannotRun("--max-cost must be 0 or more.");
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
