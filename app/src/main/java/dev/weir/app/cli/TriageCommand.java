package dev.weir.app.cli;

import picocli.CommandLine.Command;

@Command(
        name = "triage",
        header = "Review the requests that wait for a person.",
        subcommands = {
            TriageListCommand.class,
            DecisionCommand.Approve.class,
            DecisionCommand.Reject.class,
            DecisionCommand.Retry.class,
            TriageExportCommand.class
        },
        footer = {"%nExample:", "  weir triage list", "  weir show CASE", "  weir triage approve CASE"})
final class TriageCommand {}
