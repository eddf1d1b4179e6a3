package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.app.ops.Decision;
import dev.weir.app.ops.Operations;
import dev.weir.ledger.Cases;
import dev.weir.ledger.Execution;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.protocol.RunMessage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A decision on one case. It prints the result that it leads to, if that comes at once or no instance is there to work the request. */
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
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        try (Visit visit = Visit.deciding(config, dataDir, progress()::notice, stop)) {
            Operations operations = visit.operations();
            Cases.Case subject = operations.caseOf(caseId, null);
            boolean alone = visit.workOnly(subject.runKey());
            Optional<Execution> after = operations.decide(subject, decision, visit.patience());
            // Nothing else would carry the request on.
            while (alone
                    && !stop.isDone()
                    && after.filter(DecisionCommand::isWorking).isPresent()) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
                after = operations.executions(subject.executionId()).stream().findFirst();
            }
            if (after.isEmpty()) {
                say(STORED);
            } else if (isWorking(after.get())) {
                say(
                        "The request goes on. Follow it with: weir show %s",
                        after.get().executionId());
            } else {
                terminal.print(String.valueOf(after.get().result()));
            }
        }
        return Weir.DONE;
    }

    private static boolean isWorking(Execution execution) {
        return execution.status().equals(Execution.PENDING);
    }

    @Command(
            name = "approve",
            header = "Release a case's last answer, or let its tool call run.",
            description =
                    "What you edit must pass the same checks. For a tool call whose outcome is unknown, this says that it took effect.",
            footer = {"%nExample:", "  weir triage approve CASE --output '{\"total\": 12.50}'"})
    static final class Approve extends DecisionCommand {
        @Option(
                names = "--output",
                paramLabel = "JSON",
                description =
                        "The answer in place of the model's: JSON, or text for a task of plain text. - reads it from stdin.")
        @Nullable
        String output;

        @Option(
                names = "--arguments",
                paramLabel = "JSON",
                description = "The tool's arguments in place of the model's.")
        @Nullable
        String arguments;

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
            return new Decision(RunMessage.Action.APPROVE, by.name, text, arguments);
        }
    }

    @Command(
            name = "reject",
            header = "Fail a case's request, or refuse its tool call.",
            footer = {"%nExample:", "  weir triage reject CASE --reason 'not an invoice'"})
    static final class Reject extends DecisionCommand {
        @Option(
                names = "--reason",
                paramLabel = "TEXT",
                required = true,
                description = "Why, for the record. An agent's planner is told.")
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
            header = "Send a case back to its model, or repeat a tool call whose outcome is unknown.",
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
