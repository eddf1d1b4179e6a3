package dev.weir.app.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.app.ops.Words;
import dev.weir.ledger.Report;
import dev.weir.model.Json;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        header = "Sum up rates, failures, times and costs.",
        description =
                "One section for each task, and one for all. It points out a task whose first attempt passes under 90%% of the time.",
        footer = {"%nExample:", "  weir report --since 7d --task invoice"})
final class ReportCommand extends PipelineAction {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Within this time (2h), or since this day or instant (default: 30d).")
    String since = "30d";

    @Option(names = "--task", paramLabel = "TASK", description = "Of this task.")
    @Nullable
    String task;

    @Mixin
    JsonOption json = new JsonOption();

    ReportCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Instant start = requireNonNull(Words.since(since, Instant.now()));
        try (Visit visit = visit(loadConfig())) {
            List<Report> reports = visit.operations().insight().report(start, task);
            if (reports.isEmpty()) {
                say("The ledger has nothing%s since %s.", task == null ? "" : " of that task", Listing.cell(start));
            }
            for (Report report : reports) {
                if (json.on) {
                    terminal.print(Json.text(report));
                } else {
                    new ReportText(terminal, report).print();
                }
            }
        }
        return Weir.DONE;
    }
}
