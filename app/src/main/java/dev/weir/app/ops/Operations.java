package dev.weir.app.ops;

import com.google.common.base.Suppliers;
import com.google.common.base.Utf8;
import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Closer;
import dev.weir.app.runtime.Connection;
import dev.weir.app.runtime.DataDir;
import dev.weir.client.DuplicateIdException;
import dev.weir.client.Submission;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.client.WeirClient;
import dev.weir.ledger.Cases;
import dev.weir.ledger.DeadLetters;
import dev.weir.ledger.Execution;
import dev.weir.ledger.Executions;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.Selection;
import dev.weir.model.CircuitStatus;
import dev.weir.model.Event;
import dev.weir.model.RequestKey;
import dev.weir.model.TriageCase;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.run.RunMachine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that a person or a program can do with a pipeline, behind the command line and HTTP alike. It reads from the ledger,
 * and gives commands to the machines that own their subjects. Thread-safe; most methods block.
 */
public final class Operations implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Operations.class);
    private static final int PAGE_BYTES = 8 << 20;

    private final Closer closer = new Closer();
    private final Config config;
    private final Connection connection;
    private final @Nullable Duration staleAfter;
    private final Admission admission;
    private final Supplier<WeirClient> client;
    private final Supplier<Ledger> ledger;

    /** {@code staleAfter} is how long a read waits for the ledger before it takes what is there; null to wait however long. */
    public Operations(Config config, Connection connection, Path dataDir, @Nullable Duration staleAfter) {
        this.config = config;
        this.connection = connection;
        this.staleAfter = staleAfter;
        this.admission = new Admission(config);
        this.client = Suppliers.memoize(() -> kept(new WeirClient(connection.cluster(), connection.records())));
        this.ledger = Suppliers.memoize(() ->
                kept(new Ledger(ledgerFile(dataDir), connection.cluster(), connection.admin(), connection.records())));
    }

    /** Keeps the ledger up to date from now on, and not only from its first use. */
    public void follow() {
        Ledger unused = ledger.get();
    }

    public Admission admission() {
        return admission;
    }

    public Submission submit(Admission.Admitted request, Map<String, String> headers, boolean awaited) {
        return client.get().send(request.tenantId(), request.requestId(), request.json(), headers, awaited);
    }

    /** The executions of every tenant's request of that id, oldest first; else the execution or the case of that id. */
    public List<Execution> executions(String id) {
        Executions executions = fresh().executions();
        List<Execution> ofRequest = executions.of(id);
        return ofRequest.isEmpty()
                ? executions.byId(id.replaceFirst("\\.\\d+$", "")).stream().toList()
                : ofRequest;
    }

    /**
     * Empty also while the submission of that {@code receipt} has not been accepted. Throws {@link DuplicateIdException} if it met another request's id.
     */
    public Optional<Execution> latest(@Nullable String tenant, String requestId, @Nullable String receipt) {
        Executions executions = fresh().executions();
        Executions.Receipt fate = receipt == null ? Executions.Receipt.TAKEN : executions.receipt(requestId, receipt);
        if (fate == Executions.Receipt.CONFLICT) {
            throw new DuplicateIdException();
        }
        return executions.of(requestId).stream()
                .filter(execution -> fate == Executions.Receipt.TAKEN && Objects.equals(tenant, execution.tenantId()))
                .reduce((earlier, later) -> later);
    }

    public Story story(Execution execution) {
        return new Story(execution, ledger.get().executions().steps(execution.executionId()));
    }

    /** The request need not have reached the ledger, but it must have been accepted. */
    public Optional<Event> cancel(@Nullable String tenant, String requestId, String by, Duration patience) {
        return decide(
                RequestKey.of(tenant, requestId), null, new Decision(RunMessage.Action.CANCEL, by, null), patience);
    }

    /** Cancels a request whose caller has gone, and waits for nothing. */
    public void abandon(@Nullable String tenant, String requestId) {
        var cancel = new RunMessage.Command(
                UUID.randomUUID().toString(), RunMessage.Action.CANCEL, "its caller, who stopped waiting", null, null);
        var unused = CompletableFuture.runAsync(() -> {
            var unusedToo = client.get()
                    .store(Commands.record(
                            connection.cluster(), connection.layout(), RequestKey.of(tenant, requestId), cancel));
        });
    }

    /** As of the last read. */
    public Optional<TriageCase> openCase(Execution execution) {
        return Optional.ofNullable(execution.result())
                .map(result -> result.tree().path("case_id").textValue())
                .flatMap(ledger.get().cases()::byId)
                .filter(Cases.Case::isOpen)
                .map(Cases.Case::record);
    }

    public List<Cases.Case> openCases(Cases.Filter filter, String after, int limit) {
        return (after.isEmpty() ? fresh() : ledger.get()).cases().open(filter, after, limit, PAGE_BYTES);
    }

    /** With a {@code tenant}, another's case is as good as none. */
    public Cases.Case caseOf(String caseId, @Nullable String tenant) {
        return fresh().cases()
                .byId(caseId)
                .filter(found -> tenant == null || tenant.equals(found.tenantId()))
                .orElseThrow(() -> new Refused(Refused.Kind.NOT_FOUND, "There is no such case."));
    }

    /** Gives the execution as the decision left it; empty if no instance has answered in time, though the next one will. */
    public Optional<Execution> decide(Cases.Case open, Decision decision, Duration patience) {
        if (decision.text() != null
                && Utf8.encodedLength(decision.text()) > config.limits().maxBytes()) {
            throw new Refused(
                    Refused.Kind.TOO_LARGE,
                    "The output is past the limit of " + config.limits().maxBytes() + " bytes.");
        }
        try {
            if (!open.isOpen()) {
                throw new Refused(Refused.Kind.CONFLICT, "The case has been decided already.");
            }
            return decide(open.runKey(), open.caseId(), decision, patience)
                    .flatMap(applied -> fresh().executions().byId(open.executionId()));
        } catch (Refused e) {
            throw new Refused(e.kind(), e.getMessage() + decidedEarlier(open));
        }
    }

    public List<DeadLetters.Group> deadLetters(Selection selection) {
        return fresh().deadLetters().groups(selection);
    }

    /** The entries that the DLQ holds now. */
    public Backlog backlog(Selection selection) {
        return new Backlog(fresh().deadLetters(), selection);
    }

    /** {@code task} is in place of each entry's own. */
    public Replayer replayer(@Nullable String task, String by) {
        if (task != null && !config.tasks().containsKey(task)) {
            throw new Refused(
                    Refused.Kind.UNKNOWN_TASK,
                    "There is no task " + task + ". There are: "
                            + String.join(", ", config.tasks().keySet()) + ".");
        }
        return new Replayer(connection, client.get(), config.limits(), task, by);
    }

    /** How many entries that replay has been the first to reach. */
    public long replayedBy(Replayer replayer) {
        return fresh().deadLetters().replayedBy(replayer.id());
    }

    /** One for each configured model. A circuit that has never moved is closed. */
    public List<CircuitStatus> circuits() {
        Map<String, CircuitStatus> latest = new HashMap<>();
        try (Tail circuits = Tail.fromStart(connection.cluster(), Topic.CIRCUITS)) {
            circuits.drain(record -> {
                CircuitStatus status = connection.records().read(record.value(), CircuitStatus.class);
                latest.put(status.model(), status);
            });
        }
        return config.models().keySet().stream()
                .map(model -> latest.getOrDefault(
                        model, new CircuitStatus(model, CircuitStatus.State.CLOSED, null, null, null)))
                .toList();
    }

    /** Returns false if no instance has applied it in time. It is stored all the same, and the next one will. */
    public boolean switchCircuit(String model, boolean open, Duration patience) {
        if (!config.models().containsKey(model)) {
            throw new Refused(
                    Refused.Kind.NOT_FOUND,
                    "There is no such model. There are: "
                            + String.join(", ", config.models().keySet()) + ".");
        }
        String id = UUID.randomUUID().toString();
        return command(model, new GateMessage.Switch(id, open), id, patience).isPresent();
    }

    @Override
    public synchronized void close() {
        closer.close();
    }

    private Optional<Event> decide(String key, @Nullable String caseId, Decision decision, Duration patience) {
        String id = UUID.randomUUID().toString();
        return command(
                key,
                new RunMessage.Command(id, decision.action(), decision.by(), caseId, decision.text()),
                id,
                patience);
    }

    private Optional<Event> command(String key, Message message, String id, Duration patience) {
        CompletableFuture<Event> answer = client.get().replies().answerTo(key, id);
        try {
            client.get()
                    .store(Commands.record(connection.cluster(), connection.layout(), key, message))
                    .join();
            Optional<Event> event = answer.thenApply(Optional::of)
                    .completeOnTimeout(Optional.empty(), patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            if (event.isPresent() && event.get().type() == Event.Type.COMMAND_REFUSED) {
                String why = String.valueOf(event.get().detail());
                throw new Refused(
                        why.equals(RunMachine.NO_SUCH_REQUEST) ? Refused.Kind.NOT_FOUND : Refused.Kind.CONFLICT, why);
            }
            return event;
        } catch (CompletionException e) {
            throw CannotRun.of("Kafka did not take the command", e);
        } finally {
            answer.cancel(false);
        }
    }

    private String decidedEarlier(Cases.Case subject) {
        Ledger now = fresh();
        return now.cases().byId(subject.caseId()).filter(Cases.Case::isOpen).isPresent()
                ? ""
                : now.executions().steps(subject.executionId()).stream()
                        .filter(step -> step.type() == Event.Type.COMMAND_APPLIED
                                && !step.at().isBefore(subject.openedAt()))
                        .findFirst()
                        .map(step -> " The decision was: " + step.detail() + ".")
                        .orElse("");
    }

    private Ledger fresh() {
        CompletableFuture<Void> caughtUp = ledger.get().catchUp();
        try {
            (staleAfter == null
                            ? caughtUp
                            : caughtUp.completeOnTimeout(null, staleAfter.toMillis(), TimeUnit.MILLISECONDS))
                    .join();
        } catch (CompletionException e) {
            if (staleAfter == null) {
                throw CannotRun.of("The ledger cannot catch up", e);
            }
            LOG.warn("A read takes the ledger as it is: {}", String.valueOf(e.getCause()));
        }
        return ledger.get();
    }

    /** A folder may serve several pipelines in turn, and each has a ledger of its own. */
    private Path ledgerFile(Path dataDir) {
        return DataDir.shared(dataDir).resolve("ledger-" + connection.pipelineId() + ".db");
    }

    private synchronized <T extends AutoCloseable> T kept(T resource) {
        return closer.add(resource);
    }
}
