package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Operations;
import dev.weir.app.runtime.Connection;
import dev.weir.model.CircuitStatus;
import dev.weir.model.Json;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "circuits",
        header = "Show each model's circuit, or open or close one by hand.",
        description = "A circuit that is opened by hand is not probed, and stays open until it is closed.",
        footer = {"%nExample:", "  weir circuits", "  weir circuits open quality"})
final class CircuitsCommand extends PipelineAction {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    enum Verb {
        LIST,
        OPEN,
        CLOSE
    }

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "list|open|close",
            description = "What to do (default: list).")
    Verb verb = Verb.LIST;

    @Parameters(index = "1", arity = "0..1", paramLabel = "MODEL", description = "The model to open or close.")
    @Nullable
    String model;

    @Option(names = "--json", description = "Print JSON Lines in place of a table.")
    boolean json;

    CircuitsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Config config = loadConfig();
        if (model == null ? verb != Verb.LIST : !config.models().containsKey(model)) {
            throw new CannotRun("Name a model of " + configFile + ": "
                    + String.join(", ", config.models().keySet()) + ".");
        }
        try (Connection connection = Connection.visiting(config, dataDir)) {
            var operations = new Operations(config, connection.cluster());
            if (verb != Verb.LIST) {
                boolean running =
                        !connection.instances(config.kafka().applicationId()).isEmpty();
                if (!operations.switchCircuit(
                        requireNonNull(model), verb == Verb.OPEN, running ? PATIENCE : Duration.ZERO)) {
                    say("No instance has answered. The command is stored, and takes effect when one runs.");
                    return Weir.DONE;
                }
            }
            print(operations.circuits().stream()
                    .filter(status -> model == null || status.model().equals(model))
                    .toList());
        }
        return Weir.DONE;
    }

    private void print(List<CircuitStatus> circuits) throws IOException {
        int width = Math.max(
                5,
                circuits.stream()
                        .mapToInt(status -> status.model().length())
                        .max()
                        .orElse(0));
        String row = "%-" + width + "s  %-7s  %-7s  %-20s  %s";
        if (!json) {
            terminal.print(row.formatted("MODEL", "STATE", "CAUSE", "SINCE", "NEXT PROBE"));
        }
        for (CircuitStatus status : circuits) {
            String cause = status.cause() == null ? "-" : status.cause().label();
            terminal.print(
                    json
                            ? new String(Json.bytes(status), UTF_8)
                            : row.formatted(
                                    status.model(),
                                    status.state().label(),
                                    cause,
                                    time(status.since()),
                                    time(status.probeAt())));
        }
    }

    private static String time(@Nullable Instant instant) {
        return instant == null ? "-" : instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
