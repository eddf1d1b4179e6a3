package dev.weir.app.cli;

import dev.weir.app.ops.Forgetting;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "forget",
        header = "Erase the memory of a session or a user.",
        description =
                "Erases turns, summaries, facts and semantic cache entries. Requests and results stay on their topics until retention.",
        footer = {"%nExample:", "  weir forget --tenant acme --user u-17"})
final class ForgetCommand extends PipelineAction {
    @Option(names = "--session", paramLabel = "ID", description = "This session, and the facts that came from it.")
    @Nullable
    String session;

    @Option(names = "--user", paramLabel = "ID", description = "This user, and every session that they took part in.")
    @Nullable
    String user;

    @Option(
            names = "--tenant",
            paramLabel = "TENANT",
            description = "Whose it is (default: that of requests with no tenant).")
    @Nullable
    String tenant;

    ForgetCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Config config = loadConfig();
        var forgetting = new Forgetting(tenant, session, user);
        try (Visit visit = Visit.deciding(
                config, dataDir, progress()::notice, terminal.stopRequests().get())) {
            Forgetting.Done done = visit.operations().forget(forgetting, visit.patience());
            say("%s Vectors deleted: %,d.", done.applied() ? "Forgotten." : STORED, done.vectorsDeleted());
        }
        return Weir.DONE;
    }
}
