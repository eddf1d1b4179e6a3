package dev.weir.app.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.app.CannotRun;
import dev.weir.model.CircuitStatus;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "circuits",
        header = "Show each model's and tool's circuit, or open or close one by hand.",
        description = "A circuit that is opened by hand is not probed, and stays open until it is closed.",
        footer = {"%nExample:", "  weir circuits", "  weir circuits open quality"})
final class CircuitsCommand extends PipelineAction {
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

    @Parameters(index = "1", arity = "0..1", paramLabel = "MODEL", description = "The model or tool to open or close.")
    @Nullable
    String model;

    @Mixin
    JsonOption json = new JsonOption();

    CircuitsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Config config = loadConfig();
        if (model == null ? verb != Verb.LIST : config.callee(model) == null) {
            throw new CannotRun(
                    "Name a model or a tool of " + configFile + ": " + String.join(", ", config.callees()) + ".");
        }
        try (Visit visit = visit(config);
                var listing = new Listing<CircuitStatus>(
                        terminal,
                        json.on,
                        List.of("MODEL", "STATE", "CAUSE", "SINCE", "NEXT PROBE"),
                        status -> Arrays.asList(
                                status.model(), status.state(), status.cause(), status.since(), status.probeAt()))) {
            if (verb != Verb.LIST
                    && !visit.operations().switchCircuit(requireNonNull(model), verb == Verb.OPEN, visit.patience())) {
                say(STORED);
                return Weir.DONE;
            }
            listing.addAll(visit.operations().circuits().stream()
                    .filter(status -> model == null || status.model().equals(model))
                    .toList());
        }
        return Weir.DONE;
    }
}
