package dev.weir.app.cli;

import dev.weir.app.ops.Words;
import dev.weir.ledger.Selection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Selects entries of the DLQ. */
final class DlqOptions {
    @Option(
            names = "--from",
            paramLabel = "P:OFFSET",
            split = ",",
            description = "From this offset of partition P on. Only the partitions that --from or --to name are taken.")
    List<String> from = new ArrayList<>();

    @Option(names = "--to", paramLabel = "P:OFFSET", split = ",", description = "Up to and including this offset.")
    List<String> to = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Failed within this time (2h), or since this day or instant.")
    @Nullable
    String since;

    @Option(names = "--reason", paramLabel = "REASON", description = "With this failure_reason.")
    @Nullable
    String reason;

    @Mixin
    OwnerOptions owner = new OwnerOptions();

    @Option(names = "--all", description = "Every entry.")
    boolean all;

    Selection selection() {
        return Words.selection(from, to, since, reason, owner.task, owner.tenant);
    }
}
