package dev.weir.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.eval.Export;
import dev.weir.app.ops.ApprovedCases;
import dev.weir.model.JsonText;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "export",
        header = "Print the approved cases as golden cases.",
        description = "Each has the request's input, and expects the output that was approved. `weir eval` runs them.",
        footer = {"%nExample:", "  weir triage export --task invoice > approved.jsonl"})
final class TriageExportCommand extends PipelineAction {
    @Mixin
    OwnerOptions owner = new OwnerOptions();

    TriageExportCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        long printed = 0;
        try (Visit visit = visit(loadConfig())) {
            var cases = new ApprovedCases(visit.operations().reading()).of(owner.task, owner.tenant);
            while (cases.hasNext()) {
                ApprovedCases.Approved approved = cases.next();
                Optional<ObjectNode> golden = Export.golden(approved.reviewed(), approved.result());
                if (golden.isPresent()) {
                    terminal.print(JsonText.of(golden.get()).text());
                    printed++;
                } else {
                    say(
                            "Skipped the case %s of %s: its input or its output is not available.",
                            Listing.cell(approved.result().caseId()),
                            Listing.cell(approved.result().requestId()));
                }
            }
        }
        say("Exported %,d %s.", printed, printed == 1 ? "case" : "cases");
        return Weir.DONE;
    }
}
