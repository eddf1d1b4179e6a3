package dev.weir.app.cli;

import dev.weir.app.ops.Backlog;
import dev.weir.ledger.DeadLetters;
import dev.weir.ledger.Selection;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        header = "List the dead letters that have not been replayed, by cause.",
        footer = {"%nExample:", "  weir dlq list --since 2h"})
final class DlqListCommand extends PipelineAction {
    private static final int LONGEST_ERROR = 120;

    @Mixin
    DlqOptions options = new DlqOptions();

    @Mixin
    JsonOption json = new JsonOption();

    @Option(names = "--entries", description = "List each entry, and not their causes.")
    boolean entries;

    @Option(names = "--replayed", description = "Include the entries that have been replayed.")
    boolean replayed;

    DlqListCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Selection selection = replayed ? options.selection().withReplayed() : options.selection();
        try (Visit visit = visit(loadConfig())) {
            long listed = entries
                    ? printEntries(visit.operations().backlog(selection))
                    : printGroups(terminal, json.on, visit.operations().deadLetters(selection));
            if (listed == 0) {
                say("There are no such dead letters.");
            }
        }
        return Weir.DONE;
    }

    static long printGroups(Terminal terminal, boolean json, List<DeadLetters.Group> groups) throws IOException {
        try (var listing = new Listing<DeadLetters.Group>(
                terminal,
                json,
                List.of("COUNT", "REASON", "TASK", "MODEL", "LAST", "PARTITION:OFFSETS", "ERROR"),
                group -> Arrays.asList(
                        group.count(),
                        group.failureReason(),
                        group.taskType(),
                        group.model(),
                        group.lastAt(),
                        group.offsets().stream()
                                .map(span -> span.partition() + ":" + span.from()
                                        + (span.to() == span.from() ? "" : "-" + span.to()))
                                .collect(Collectors.joining(" ")),
                        StringUtils.abbreviate(group.error(), LONGEST_ERROR)))) {
            listing.addAll(groups);
            return listing.size();
        }
    }

    private long printEntries(Backlog backlog) throws IOException {
        try (var listing = new Listing<DeadLetters.Entry>(
                terminal,
                json.on,
                List.of("PLACE", "REQUEST", "TENANT", "TASK", "REASON", "FAILED", "REPLAYED BY", "ERROR"),
                entry -> Arrays.asList(
                        entry.partition() + ":" + entry.offset(),
                        entry.requestId(),
                        entry.tenantId(),
                        entry.taskType(),
                        entry.failureReason(),
                        entry.failedAt(),
                        entry.replayedBy(),
                        StringUtils.abbreviate(entry.error(), LONGEST_ERROR)))) {
            listing.addAll(backlog.entries());
            return listing.size();
        }
    }
}
