package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.app.http.Service;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Duty;
import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        header = "Run the pipeline until stopped.",
        description =
                "Answers what is produced to the requests topic or a source, and serves the console and the HTTP API. Ctrl-C or SIGTERM lets running calls finish.",
        footer = {
            "%nExample:",
            "  weir serve &",
            "  echo '{\"request_id\":\"a\",\"input\":\"Hello\"}' | kcat -P -b localhost -t weir.requests",
            "  kcat -C -b localhost -t weir.results -X isolation.level=read_committed"
        })
final class ServeCommand extends PipelineAction {
    @Option(
            names = "--role",
            description = "all (the default), flow for the stream processors alone, or executor for the calls alone.")
    Duty.Role role = Duty.Role.ALL;

    ServeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException {
        Config config = loadConfig();
        if (role != Duty.Role.ALL && config.kafka().bootstrapServers() == null) {
            throw new CannotRun("--role needs a broker that the other half can share. Set kafka.bootstrap_servers.");
        }
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        try (DataDir data = claimDataDir();
                var service =
                        new Service(config, data, config.kafka().embeddedPort(), role, progress()::notice, stop)) {
            if (service.start()) {
                Cluster cluster = service.cluster();
                say(
                        "Weir is ready. Broker %s, topics %s and %s, console and HTTP API at %s",
                        cluster, cluster.name(Topic.REQUESTS), cluster.name(Topic.RESULTS), service.url());
            }
            service.await(progress()::stopping);
        }

        return Weir.DONE;
    }
}
