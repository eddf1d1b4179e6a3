package dev.weir.app.cli;

import dev.weir.app.ops.Words;
import dev.weir.ledger.Cases;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        header = "List the open cases, oldest first.",
        description =
                "With --json, each has its input, its answers and their errors. `weir show CASE` prints those of one.",
        footer = {"%nExample:", "  weir triage list --task invoice"})
final class TriageListCommand extends PipelineAction {
    private static final int PAGE = 1_000;
    private static final int LONGEST_ERROR = 100;

    @Mixin
    JsonOption json = new JsonOption();

    @Mixin
    OwnerOptions owner = new OwnerOptions();

    @Option(names = "--reason", paramLabel = "REASON", description = "With this failure_reason.")
    @Nullable
    String reason;

    TriageListCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        var filter = new Cases.Filter(owner.task, owner.tenant, Words.reason(reason), false);
        try (Visit visit = visit(loadConfig());
                var listing = new Listing<Cases.Case>(
                        terminal,
                        json.on,
                        List.of("CASE", "REQUEST", "TENANT", "TASK", "REASON", "OPENED", "DETAIL"),
                        TriageListCommand::cells)) {
            for (List<Cases.Case> page = visit.operations().openCases(filter, "", PAGE);
                    !page.isEmpty();
                    page = visit.operations().openCases(filter, page.getLast().caseId(), PAGE)) {
                listing.addAll(page);
            }
            if (listing.size() == 0) {
                say("There are no such open cases.");
            }
        }
        return Weir.DONE;
    }

    private static List<?> cells(Cases.Case open) {
        Result result = open.record().result();
        TriageCase.ProposedCall call = open.record().proposedCall();
        String error = call != null
                ? call.tool() + " " + call.arguments()
                : result.attempts().stream()
                        .flatMap(attempt -> attempt.errors().stream())
                        .reduce((earlier, later) -> later)
                        .orElse(null);
        return Arrays.asList(
                open.caseId(),
                result.requestId(),
                result.tenantId(),
                result.taskType(),
                result.failureReason(),
                open.openedAt(),
                StringUtils.abbreviate(error, LONGEST_ERROR));
    }
}
