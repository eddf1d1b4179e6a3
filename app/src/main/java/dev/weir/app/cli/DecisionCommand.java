package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.ops.Decision;
import dev.weir.app.ops.Operations;
import dev.weir.ledger.Execution;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.protocol.RunMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A decision on one case. It prints the final result that it leads to. */
abstract class DecisionCommand extends PipelineAction {
    @Parameters(paramLabel = "CASE", description = "A case_id, from `weir triage list`.")
    String caseId = "";

    @Mixin
    ByOption by = new ByOption();

    DecisionCommand(Terminal terminal) {
        super(terminal);
    }

    abstract Decision decision() throws IOException;

    @Override
    public Integer call() throws ConfigException, IOException {
        Config config = loadConfig();
        Decision decision = decision();
        // A retry is applied by whatever will make its call, so that its time does not run out before.
        try (Visit visit = decision.action() == RunMessage.Action.RETRY
                ? visit(config)
                : Visit.deciding(
                        config,
                        dataDir,
                        progress()::notice,
                        terminal.stopRequests().get())) {
            Operations operations = visit.operations();
            Optional<Execution> after = operations.decide(operations.caseOf(caseId, null), decision, visit.patience());
            if (after.isEmpty()) {
                say(STORED);
            } else if (after.get().hasEnded()) {
                terminal.print(String.valueOf(after.get().result()));
            } else {
                say(
                        "The request has gone back to its model. Follow it with: weir show %s",
                        after.get().executionId());
            }
        }
        return Weir.DONE;
    }

    @Command(
            name = "approve",
            header = "Release a case's last answer, or one that you give.",
            description = "Either must pass the task's schema and rules.",
            footer = {"%nExample:", "  weir triage approve CASE --output '{\"total\": 12.50}'"})
    static final class Approve extends DecisionCommand {
        @Option(
                names = "--output",
                paramLabel = "JSON",
                description =
                        "The answer in place of the model's: JSON, or text for a task of plain text. - reads it from stdin.")
        @Nullable
        String output;

        Approve(Terminal terminal) {
            super(terminal);
        }

        @Override
        Decision decision() throws IOException {
            String text = "-".equals(output)
                    ? UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(terminal.in().readAllBytes()))
                            .toString()
                    : output;
            return new Decision(RunMessage.Action.APPROVE, by.name, text);
        }
    }

    @Command(
            name = "reject",
            header = "Fail a case's request.",
            footer = {"%nExample:", "  weir triage reject CASE --reason 'not an invoice'"})
    static final class Reject extends DecisionCommand {
        @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why, for the record.")
        String reason = "";

        Reject(Terminal terminal) {
            super(terminal);
        }

        @Override
        Decision decision() {
            return new Decision(RunMessage.Action.REJECT, by.name, reason);
        }
    }

    @Command(
            name = "retry",
            header = "Send a case back to its model.",
            footer = {"%nExample:", "  weir triage retry CASE --note 'The total is on page 2.'"})
    static final class Retry extends DecisionCommand {
        @Option(
                names = "--note",
                paramLabel = "TEXT",
                description = "What the model is told, beside its last answer and the errors.")
        @Nullable
        String note;

        Retry(Terminal terminal) {
            super(terminal);
        }

        @Override
        Decision decision() {
            return new Decision(RunMessage.Action.RETRY, by.name, note);
        }
    }
}
