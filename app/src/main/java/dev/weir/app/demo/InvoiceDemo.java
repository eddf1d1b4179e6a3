package dev.weir.app.demo;

import dev.weir.app.batch.Batch;
import dev.weir.app.batch.Journal;
import dev.weir.app.batch.Plan;
import dev.weir.app.batch.Progress;
import dev.weir.app.batch.Tally;
import dev.weir.app.input.ReadOptions;
import dev.weir.app.input.RowReader;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Works through {@code examples/invoices}, as {@code weir run} would. */
public record InvoiceDemo(Narrator out, Progress progress, CompletableFuture<?> stop) {
    private static final String INVOICES = "invoices.jsonl";

    public void run() throws IOException, ConfigException {
        try (var example =
                Example.unpack("invoices", new UnreliableClerk(), "weir.yaml", "invoice.schema.json", INVOICES)) {
            Config config = example.config(Map.of());
            out.tell("The invoices of examples/invoices go through a real Kafka broker in this process.");
            out.tell("The provider is simulated, and misbehaves on purpose. Its costs are not real.\n");
            Tally tally = work(config, example);
            out.tell("\n" + tally + ", in " + example.provider().callCount() + " simulated calls.");
            out.tell("For a real provider, start with `weir init`.");
        }
    }

    private Tally work(Config config, Example example) throws IOException {
        try (DataDir data = DataDir.claim(example.dataDir());
                var plan = new Plan(config, data);
                var journal = new Journal(data);
                RowReader rows = RowReader.open(
                        Files.newInputStream(example.folder().resolve(INVOICES)),
                        INVOICES,
                        new ReadOptions(null, null, config))) {
            plan.read(rows, Long.MAX_VALUE);
            Batch.Sink story = result -> out.tell(Story.ofInvoice(Json.read(result, Result.class)));
            try (var instance = new Instance(config, data, 0, progress::notice, stop);
                    var batch = new Batch(config, plan, journal, instance, progress, story)) {
                return batch.run(stop::isDone);
            }
        }
    }
}
