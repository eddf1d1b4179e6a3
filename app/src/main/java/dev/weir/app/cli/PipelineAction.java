package dev.weir.app.cli;

import dev.weir.app.batch.Progress;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.LogFile;
import dev.weir.policy.config.Config;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** A command that works on a pipeline. */
abstract class PipelineAction extends Action {
    static final String STORED = "No instance has answered. The command is stored, and takes effect when one runs.";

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

    Visit visit(Config config) {
        return Visit.to(config, dataDir, progress()::notice);
    }

    Progress progress() {
        return new Progress(terminal.err(), terminal.columns());
    }
}
