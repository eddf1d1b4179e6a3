package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.app.http.Server;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Reading;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

@Command(
        name = "serve",
        header = "Run the pipeline until stopped.",
        description =
                "Answers what is produced to the requests topic or a source, and serves the HTTP API. Ctrl-C or SIGTERM lets running calls finish.",
        footer = {
            "%nExample:",
            "  weir serve &",
            "  echo '{\"request_id\":\"a\",\"input\":\"Hello\"}' | kcat -P -b localhost -t weir.requests",
            "  kcat -C -b localhost -t weir.results -X isolation.level=read_committed"
        })
final class ServeCommand extends PipelineAction {
    /** An HTTP call that reads the ledger waits this long for it to catch up. */
    private static final Duration STALE_AFTER = Duration.ofSeconds(3);

    ServeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException {
        Config config = loadConfig();
        Server.requireSafe(config.http());
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        try (DataDir data = claimDataDir();
                var instance = new Instance(config, data, config.kafka().embeddedPort(), progress()::notice, stop);
                var operations = new Operations(
                        config, instance.connection(), Reading.within(STALE_AFTER, config.ledger(), instance.connection(), dataDir))) {
            var server = new Server(config, instance, operations);
            CompletableFuture<CannotRun> failure = instance.failure();
            CompletableFuture<Void> ready = CompletableFuture.allOf(instance.readSources(), instance.start());
            if (config.ledger().follows()) { operations.reading().follow(); }

            CompletableFuture.anyOf(ready, stop, failure).join();
            if (ready.isDone()) {
                Cluster cluster = instance.cluster();
                say(
                        "Weir is ready. Broker %s, topics %s and %s, HTTP API at %s/v1",
                        cluster, cluster.name(Topic.REQUESTS), cluster.name(Topic.RESULTS), server.url());
            }
            CompletableFuture.anyOf(stop, failure).join();
            if (failure.isDone()) {
                throw failure.join();
            }
            progress().stopping(instance.runningCalls());
            // Callers who wait for those calls still get their answers.
            instance.drain();
            server.awaitAnswers();
        }
        return Weir.DONE;
    }
}
