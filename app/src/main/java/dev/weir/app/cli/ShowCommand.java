package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Story;
import dev.weir.model.Json;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        header = "Tell one request's story.",
        description = "Prints each of its executions as a timeline: attempts, waits, decisions and the result.",
        footer = {"%nExample:", "  weir show inv-1"})
final class ShowCommand extends PipelineAction {
    @Parameters(paramLabel = "ID", description = "A request_id, an execution_id or a case_id.")
    String id = "";

    @Option(names = "--tenant", paramLabel = "TENANT", description = "Only this tenant's request.")
    @Nullable
    String tenant;

    @Option(names = "--json", description = "Print a line of JSON for each execution.")
    boolean json;

    ShowCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        try (Visit visit = visit(loadConfig())) {
            Operations operations = visit.operations();
            List<Story> stories = operations.executions(id).stream()
                    .filter(execution -> tenant == null || tenant.equals(execution.tenantId()))
                    .map(operations::story)
                    .toList();
            if (stories.isEmpty()) {
                throw new CannotRun("The ledger has no request " + id
                        + ". It may not have been accepted yet, or be past the retention of the events topic.");
            }
            for (Story story : stories) {
                terminal.print(json ? Json.text(story) : Timeline.of(story, operations.openCase(story.execution())));
            }
        }
        return Weir.DONE;
    }
}
