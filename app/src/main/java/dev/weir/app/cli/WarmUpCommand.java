package dev.weir.app.cli;

import dev.weir.app.demo.Rehearsal;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import picocli.CommandLine.Command;

/** The launcher has the JVM record this command, and saves the recording. */
@Command(
        name = "warm-up",
        header = "Make later starts quicker.",
        description = "Works on the examples for some seconds, and saves the classes that it used beside weir.jar. "
                + "Run it again when Weir or Java has been upgraded.",
        footer = {"%nExample:", "  weir warm-up"})
final class WarmUpCommand extends Action {
    WarmUpCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, ConfigException {
        Rehearsal.run(terminal.stopRequests().get());
        return Weir.DONE;
    }
}
