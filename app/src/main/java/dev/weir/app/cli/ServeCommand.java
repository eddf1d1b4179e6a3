package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.app.http.Health;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

@Command(
        name = "serve",
        header = "Run the pipeline until stopped.",
        description = "Answers what is produced to the requests topic. Ctrl-C or SIGTERM lets running calls finish.",
        footer = {
            "%nExample:",
            "  weir serve &",
            "  echo '{\"request_id\":\"a\",\"input\":\"Hello\"}' | kcat -P -b localhost -t weir.requests",
            "  kcat -C -b localhost -t weir.results -X isolation.level=read_committed"
        })
final class ServeCommand extends PipelineAction {
    ServeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException {
        Config config = loadConfig();
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        try (DataDir data = claimDataDir();
                var instance = new Instance(config, data, config.kafka().embeddedPort())) {
            String http = Health.listen(instance, config.http());
            CompletableFuture<CannotRun> failure = instance.failure();
            CompletableFuture<Void> ready = instance.start(progress()::notice);
            CompletableFuture.anyOf(ready, stop, failure).join();
            if (ready.isDone()) {
                Cluster cluster = instance.cluster();
                say(
                        "Weir is ready. Broker %s, topics %s and %s, health at %s/health/ready",
                        cluster, cluster.name(Topic.REQUESTS), cluster.name(Topic.RESULTS), http);
            }
            CompletableFuture.anyOf(stop, failure).join();
            if (failure.isDone()) {
                throw failure.join();
            }
            progress().stopping(instance.runningCalls());
        }
        return Weir.DONE;
    }
}
