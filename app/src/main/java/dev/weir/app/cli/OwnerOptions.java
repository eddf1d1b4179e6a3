package dev.weir.app.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Narrows a listing to one task or tenant. */
final class OwnerOptions {
    @Option(names = "--task", paramLabel = "TASK", description = "Of this task.")
    @Nullable
    String task;

    @Option(names = "--tenant", paramLabel = "TENANT", description = "Of this tenant.")
    @Nullable
    String tenant;
}
