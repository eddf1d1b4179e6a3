package dev.weir.app.cli;

import picocli.CommandLine.Command;

@Command(
        name = "dlq",
        header = "List and replay the requests that failed.",
        subcommands = {DlqListCommand.class, DlqReplayCommand.class},
        footer = {"%nExample:", "  weir dlq list", "  weir dlq replay --reason auth"})
final class DlqCommand {}
