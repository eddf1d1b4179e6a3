package dev.weir.app.cli;

import static java.util.Objects.requireNonNull;

import dev.weir.app.CannotRun;
import dev.weir.app.input.InputException;
import dev.weir.app.input.Row;
import dev.weir.app.input.RowReader;
import dev.weir.app.ops.Admission;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Refused;
import dev.weir.client.DuplicateIdException;
import dev.weir.client.Submission;
import dev.weir.model.Headers;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "submit",
        header = "Send a file of requests to a running pipeline.",
        description =
                "Prints each request's id once Kafka has it, or with --wait its result. A row that cannot be worked is named on stderr and is not sent. A row with no id gets a random one.",
        footer = {"%nExample:", "  weir submit invoices.jsonl --task invoice --wait"})
final class SubmitCommand extends PipelineAction {
    private static final int MOST_OUTSTANDING = 20_000;
    private static final List<Class<?>> ROWS_FAULT =
            List.of(DuplicateIdException.class, NoSuchElementException.class, RecordTooLargeException.class);

    @Mixin
    FileOptions input = new FileOptions();

    @Option(names = "--wait", description = "Print the results, in the file's order.")
    boolean awaited;

    private record Stored(String requestId, @Nullable String tenantId) {}

    private record Sent(long line, CompletableFuture<?> outcome) {}

    private final Deque<Sent> outstanding = new ArrayDeque<>();
    private long printed;
    private long unanswered;
    private long refused;

    SubmitCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Config config = loadConfig();
        var out = new BufferedOutputStream(terminal.out(), 1 << 16);
        try (InputStream in = input.open(config, terminal);
                Visit visit = visit(config)) {
            if (!visit.isRunning() && awaited && visit.connection().hostsBroker()) {
                throw new CannotRun(
                        "No pipeline is running, so no result would come. Start `weir serve`, or use `weir run`.");
            }
            if (!visit.isRunning()) {
                say("No instance is running. The requests are stored, and worked when one is.");
            }
            try (RowReader rows = input.rows(in, config)) {
                for (Row row; (row = rows.next()) != null; ) {
                    send(row, visit.operations());
                    print(out, MOST_OUTSTANDING);
                }
                print(out, 0);
            } catch (InputException e) {
                print(out, 0);
                throw new CannotRun(
                        String.format(
                                Locale.ROOT,
                                "%s, %s\nThe %,d rows before that were submitted.",
                                input.name(),
                                e.getMessage(),
                                printed),
                        e);
            } finally {
                out.flush();
            }
        }
        say("%,d submitted, %,d refused.", printed, refused);
        return refused + unanswered == 0 ? Weir.DONE : Weir.SOME_FAILED;
    }

    private void send(Row row, Operations operations) {
        if (row.request() == null) {
            refuse(row.line(), row.problem());
            return;
        }
        try {
            Admission.Admitted request = operations.admission().admit(row.request(), null);
            var ids = new Stored(request.requestId(), request.tenantId());
            Submission sent = operations.submit(request, Map.of(Headers.TRIGGER, "submit"), awaited);
            outstanding.add(
                    new Sent(row.line(), awaited ? sent.result() : sent.stored().thenApply(stored -> ids)));
        } catch (Refused e) {
            refuse(row.line(), e.getMessage());
        }
    }

    /** Prints what is ready, and waits until no more than {@code leave} are outstanding. */
    private void print(OutputStream out, int leave) throws IOException {
        while (!outstanding.isEmpty()
                && (outstanding.size() > leave
                        || outstanding.element().outcome().isDone())) {
            Sent next = outstanding.remove();
            if (!next.outcome().isDone()) {
                out.flush();
            }
            try {
                Object outcome = next.outcome().join();
                unanswered += outcome instanceof Result result
                                && (!result.isFinal() || result.status() == Result.Status.FAILED)
                        ? 1
                        : 0;
                printed++;
                out.write(Json.bytes(outcome));
                out.write('\n');
            } catch (CompletionException e) {
                if (ROWS_FAULT.stream().noneMatch(kind -> kind.isInstance(e.getCause()))) {
                    throw CannotRun.of("Kafka did not take line " + next.line(), e);
                }
                refuse(next.line(), requireNonNull(e.getCause()).getMessage());
            }
        }
    }

    private void refuse(long line, @Nullable String why) {
        refused++;
        say("%s, line %d: %s", input.name(), line, Listing.cell(why));
    }
}
