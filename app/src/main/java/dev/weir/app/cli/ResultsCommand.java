package dev.weir.app.cli;

import dev.weir.app.runtime.Connection;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.policy.config.load.ConfigException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "results",
        header = "Print a pipeline's results, and follow new ones.",
        description = "Prints JSON Lines, whether the topic holds JSON or Avro, until it is stopped.",
        footer = {"%nExample:", "  weir results --new --task invoice"})
final class ResultsCommand extends PipelineAction {
    @Option(names = "--new", description = "Leave out the results that are there already.")
    boolean onlyNew;

    @Option(names = "--no-follow", description = "Exit after the results that are there already.")
    boolean noFollow;

    @Option(names = "--limit", paramLabel = "N", description = "Exit after N results.")
    long limit = Long.MAX_VALUE;

    @Mixin
    OwnerOptions owner = new OwnerOptions();

    ResultsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        var out = new BufferedOutputStream(terminal.out(), 1 << 16);
        try (Connection connection = Connection.visiting(loadConfig(), dataDir);
                Tail tail = onlyNew
                        ? Tail.fromNow(connection.cluster(), Topic.RESULTS)
                        : Tail.fromStart(connection.cluster(), Topic.RESULTS)) {
            // While this process holds the embedded broker, no other can add a result.
            BooleanSupplier atEnd = noFollow || connection.hostsBroker() ? tail.reachesPresentEnd() : () -> false;
            for (long printed = 0; printed < limit && !stop.isDone() && !atEnd.getAsBoolean(); out.flush()) {
                for (ConsumerRecord<byte[], byte[]> record : tail.poll(Duration.ofMillis(100))) {
                    byte[] json = connection.records().json(record.value());
                    if (printed < limit && isWanted(json)) {
                        out.write(json);
                        out.write('\n');
                        printed++;
                    }
                }
            }
        } catch (IOException e) {
            // A reader that has seen enough, as head has, closes the pipe.
            if (!"Broken pipe".equals(e.getMessage())) {
                throw e;
            }
        }
        return Weir.DONE;
    }

    private boolean isWanted(byte[] json) {
        String task = owner.task;
        String tenant = owner.tenant;
        if (task == null && tenant == null) {
            return true;
        }
        Result result = Json.read(json, Result.class);
        return (task == null || task.equals(result.taskType())) && (tenant == null || tenant.equals(result.tenantId()));
    }
}
