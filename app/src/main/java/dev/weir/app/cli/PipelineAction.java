package dev.weir.app.cli;

import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.app.runtime.LogFile;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** A command that runs an instance. */
abstract class PipelineAction extends Action {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where state, logs and the embedded broker's topics are kept (default: .weir).")
    Path dataDir = Path.of(".weir");

    PipelineAction(Terminal terminal) {
        super(terminal);
    }

    DataDir claimDataDir() {
        DataDir claimed = DataDir.claim(dataDir);
        LogFile.open(claimed.resolve("weir.log"));
        return claimed;
    }

    void sayStopping(Instance instance) {
        int calls = instance.runningCalls();
        if (calls > 0) {
            say("Stopping. Waiting for %,d running calls, so that none is paid twice; Ctrl-C gives them up.", calls);
        }
    }
}
