package dev.weir.app.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.weir.app.batch.Batch;
import dev.weir.app.batch.Journal;
import dev.weir.app.batch.Plan;
import dev.weir.app.batch.Progress;
import dev.weir.app.batch.Tally;
import dev.weir.app.demo.Story;
import dev.weir.app.demo.UnreliableClerk;
import dev.weir.app.input.ReadOptions;
import dev.weir.app.input.RowReader;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import dev.weir.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        header = "See Weir work, with no key and no set-up.",
        description = "Sample invoices go through a real Kafka broker and a simulated provider that misbehaves.",
        footer = {"%nExample:", "  weir demo"})
final class DemoCommand extends Action {
    private static final String INVOICES = "invoices.jsonl";

    DemoCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, ConfigException {
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        Path folder = Files.createTempDirectory("weir-demo");
        try (Simulator provider = Simulator.start("127.0.0.1", 0, new UnreliableClerk())) {
            for (String name : List.of("weir.yaml", "invoice.schema.json", INVOICES)) {
                Files.write(folder.resolve(name), Resources.toByteArray(Resources.getResource(Story.class, name)));
            }
            Config config =
                    ConfigLoader.load(folder.resolve("weir.yaml"), Map.of("OPENAI_BASE_URL", provider.url() + "/v1"));
            terminal.print("The invoices of examples/invoices go through a real Kafka broker in this process.");
            terminal.print("The provider is simulated, and misbehaves on purpose. Its costs are not real.\n");
            Tally tally = work(config, folder, stop);
            terminal.print("\n" + tally + ", in " + provider.callCount() + " simulated calls.");
            terminal.print("For a real provider, start with `weir init`.");
            return Weir.DONE;
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private Tally work(Config config, Path folder, CompletableFuture<Void> stop) throws IOException {
        try (DataDir data = DataDir.claim(folder.resolve("data"));
                var plan = new Plan(config, data);
                var journal = new Journal(data);
                RowReader rows = RowReader.open(
                        Files.newInputStream(folder.resolve(INVOICES)),
                        INVOICES,
                        new ReadOptions(null, null, config))) {
            plan.read(rows, Long.MAX_VALUE);
            var progress = new Progress(terminal.err(), terminal.columns());
            Batch.Sink story = result -> terminal.print(Story.of(Json.read(result, Result.class)));
            try (var instance = new Instance(config, data, 0, progress::notice, stop);
                    var batch = new Batch(config, plan, journal, instance, progress, story)) {
                return batch.run(stop::isDone);
            }
        }
    }
}
