package dev.weir.app.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.CannotRun;
import dev.weir.app.runtime.Connection;
import dev.weir.client.DuplicateIdException;
import dev.weir.client.Submission;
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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * All that a person or a program can do with a pipeline, behind the command line and HTTP alike. It reads from the ledger,
 * and gives commands to the machines that own their subjects. Thread-safe; most methods block.
 */
public final class Operations implements AutoCloseable {
    /** How long a command waits for the instance that applies it. */
    public static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final int PAGE_BYTES = 8 << 20;

    private final Config config;
    private final Connection connection;
    private final Reading reading;
    private final Admission admission;
    private final Circuits circuits;
    private @Nullable WeirClient client;

    /** Takes over closing {@code reading}. */
    public Operations(Config config, Connection connection, Reading reading) {
        this.config = config;
        this.connection = connection;
        this.reading = reading;
        this.admission = new Admission(config);
        this.circuits = new Circuits(config, connection);
    }

    public Reading reading() {
        return reading;
    }

    public Admission admission() {
        return admission;
    }

    public Submission submit(Admission.Admitted request, Map<String, String> headers, boolean awaited) {
        return client().send(
                        request.tenantId(), request.requestId(), request.sessionId(), request.json(), headers, awaited);
    }

    /** The executions of every tenant's request of that id, oldest first; else the execution or the case of that id. */
    public List<Execution> executions(String id) {
        Executions executions = reading.fresh(Topic.EVENTS, Topic.CASES).executions();
        List<Execution> ofRequest = executions.of(id);
        return ofRequest.isEmpty()
                ? executions.byId(id.replaceFirst("\\.\\d+$", "")).stream().toList()
                : ofRequest;
    }

    /** As {@link #latestSeen}, once the ledger has caught up. Where it cannot, what it has does if that is no less true. */
    public Optional<Execution> latest(@Nullable String tenant, String requestId, @Nullable String receipt) {
        try {
            reading.fresh(Topic.EVENTS, Topic.CASES);
        } catch (Refused behind) {
            if (receipt == null && latestSeen(tenant, requestId, null).isEmpty()) {
                throw behind;
            }
        }
        return latestSeen(tenant, requestId, receipt);
    }

    /**
     * Empty also while the submission of that {@code receipt} has not been accepted. Throws {@link DuplicateIdException} if
     * it met another request's id.
     */
    public Optional<Execution> latestSeen(@Nullable String tenant, String requestId, @Nullable String receipt) {
        Executions executions = reading.asItIs().executions();
        Executions.Receipt fate = receipt == null ? Executions.Receipt.TAKEN : executions.receipt(requestId, receipt);
        return switch (fate) {
            case CONFLICT -> throw new DuplicateIdException();
            case UNSEEN -> Optional.empty();
            case TAKEN ->
                executions.of(requestId).stream()
                        .filter(execution -> Objects.equals(tenant, execution.tenantId()))
                        .reduce((earlier, later) -> later);
        };
    }

    public Optional<Execution> execution(String executionId) {
        return ifFresh().orElseGet(reading::asItIs).executions().byId(executionId);
    }

    /** Returns when Kafka has it. The latest feedback on an execution stands. */
    public void rate(Execution execution, Event.Feedback feedback, String by) {
        var rating = new RunMessage.Rating(
                execution.executionId(),
                execution.requestId(),
                execution.tenantId(),
                execution.taskType(),
                feedback,
                Decision.author(by));
        try {
            store(execution.runKey(), rating).join();
        } catch (CompletionException e) {
            throw CannotRun.of("Kafka did not take the feedback", e);
        }
    }

    public Story story(Execution execution) {
        return new Story(execution, reading.asItIs().executions().steps(execution.executionId()));
    }

    /** Returns false if it is stored and not yet applied, as it is while the request's call runs. */
    public boolean cancel(@Nullable String tenant, String requestId, String by, Duration patience) {
        return decide(
                RequestKey.of(tenant, requestId), null, new Decision(RunMessage.Action.CANCEL, by, null), patience);
    }

    /** Cancels a request whose caller has gone, and waits for nothing. A cancellation sent sooner could overtake it. */
    public void abandon(Admission.Admitted request, Submission sent) {
        String key = RequestKey.of(request.tenantId(), request.requestId());
        var cancel = new RunMessage.Command(
                sent.receipt() + "/cancel", RunMessage.Action.CANCEL, "its caller, who stopped waiting", null, null);
        var _ = sent.accepted().thenCompose(accepted -> store(key, cancel));
    }

    /** As of the last read. */
    public Optional<TriageCase> openCase(Execution execution) {
        return Optional.ofNullable(execution.result())
                .map(result -> result.tree().path("case_id").textValue())
                .flatMap(reading.asItIs().cases()::byId)
                .filter(Cases.Case::isOpen)
                .map(Cases.Case::record);
    }

    /** Only the first page waits for the ledger. */
    public List<Cases.Case> openCases(Cases.Filter filter, String after, int limit) {
        return (after.isEmpty() ? reading.fresh(Topic.CASES) : reading.asItIs())
                .cases()
                .open(filter, after, limit, PAGE_BYTES);
    }

    /** With a {@code tenant}, another's case is as good as none. */
    public Cases.Case caseOf(String caseId, @Nullable String tenant) {
        return reading.fresh(Topic.CASES)
                .cases()
                .byId(caseId)
                .filter(found -> tenant == null || tenant.equals(found.tenantId()))
                .orElseThrow(() -> new Refused(Refused.Kind.NOT_FOUND, "There is no such case."));
    }

    /** Gives the execution as the decision left it; empty if the decision is stored and its effect has not been seen in time. */
    public Optional<Execution> decide(Cases.Case subject, Decision decision, Duration patience) {
        String edited = decision.text() != null ? decision.text() : decision.arguments();
        if (edited != null && edited.getBytes(UTF_8).length > config.limits().maxBytes()) {
            throw new Refused(
                    Refused.Kind.TOO_LARGE,
                    "The edit is past the limit of " + config.limits().maxBytes() + " bytes.");
        }
        if (!subject.isOpen()) {
            throw new Refused(Refused.Kind.CONFLICT, "The case has been decided already." + decisionOn(subject));
        }
        boolean applied;
        try {
            applied = decide(subject.runKey(), subject.caseId(), decision, patience);
        } catch (Refused e) {
            throw new Refused(e.kind(), e.getMessage() + decisionOn(subject));
        }
        return applied
                ? ifFresh().flatMap(ledger -> ledger.executions().byId(subject.executionId()))
                : Optional.empty();
    }

    public List<DeadLetters.Group> deadLetters(Selection selection) {
        return deadLetters().groups(selection);
    }

    /** The entries that the DLQ holds now. */
    public Backlog backlog(Selection selection) {
        return new Backlog(deadLetters(), selection);
    }

    /** {@code task} is in place of each entry's own. */
    public Replayer replayer(@Nullable String task, String by) {
        if (task != null && !config.tasks().containsKey(task)) {
            throw new Refused(
                    Refused.Kind.UNKNOWN_TASK,
                    "There is no task " + task + ". There are: "
                            + String.join(", ", config.tasks().keySet()) + ".");
        }
        return new Replayer(connection, client(), config.limits(), task, Decision.author(by));
    }

    /** How far the flow has come with a replay: how many entries it was the first to reach, and how many nobody has. */
    public record Taken(long first, long left) {}

    public Taken taken(Replayer replayer, Backlog backlog) {
        DeadLetters index = deadLetters();
        long left = backlog.left();
        return new Taken(index.replayedBy(replayer.id()), left);
    }

    public List<CircuitStatus> circuits() {
        return circuits.now();
    }

    public Insight insight() {
        return new Insight(config, reading, circuits);
    }

    /** Returns false if no instance has applied it in time. It is stored all the same, and the next one will. */
    public boolean switchCircuit(String model, boolean open, Duration patience) {
        if (config.callee(model) == null) {
            throw new Refused(
                    Refused.Kind.NOT_FOUND,
                    "There is no such model or tool. There are: " + String.join(", ", config.callees()) + ".");
        }
        String id = UUID.randomUUID().toString();
        return command(model, new GateMessage.Switch(id, open), id, patience);
    }

    /** The vectors go last, so that their tombstone covers whatever the pipeline had under way. */
    public Forgetting.Done forget(Forgetting subject, Duration patience) {
        String id = UUID.randomUUID().toString();
        return new Forgetting.Done(
                command(subject.key(), subject.command(id), id, patience), subject.deleteVectors(config));
    }

    @Override
    public synchronized void close() {
        try (reading;
                circuits) {
            if (client != null) {
                client.close();
            }
        }
    }

    private boolean decide(String key, @Nullable String caseId, Decision decision, Duration patience) {
        String id = UUID.randomUUID().toString();
        return command(
                key,
                new RunMessage.Command(
                        id, decision.action(), decision.by(), caseId, decision.text(), decision.arguments()),
                id,
                patience);
    }

    private boolean command(String key, Message message, String id, Duration patience) {
        CompletableFuture<Event> answer = client().replies().answerTo(key, id);
        try {
            store(key, message).join();
            Optional<Event> event = answer.thenApply(Optional::of)
                    .completeOnTimeout(Optional.empty(), patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            if (event.isPresent() && event.get().type() == Event.Type.COMMAND_REFUSED) {
                String why = String.valueOf(event.get().detail());
                throw new Refused(
                        why.equals(RunMachine.NO_SUCH_REQUEST) ? Refused.Kind.NOT_FOUND : Refused.Kind.CONFLICT, why);
            }
            return event.isPresent();
        } catch (CompletionException e) {
            throw CannotRun.of("Kafka did not take the command", e);
        } finally {
            answer.cancel(false);
        }
    }

    private CompletableFuture<Void> store(String key, Message command) {
        return client().store(Commands.record(connection.cluster(), connection.layout(), key, command));
    }

    private String decisionOn(Cases.Case subject) {
        return ifFresh().stream()
                .flatMap(ledger -> ledger.executions().steps(subject.executionId()).stream())
                .filter(step ->
                        step.type() == Event.Type.COMMAND_APPLIED && step.at().isAfter(subject.openedAt()))
                .findFirst()
                .map(step -> " The decision was: " + step.detail() + ".")
                .orElse("");
    }

    private Optional<Ledger> ifFresh() {
        try {
            return Optional.of(reading.fresh(Topic.EVENTS));
        } catch (Refused behind) {
            return Optional.empty();
        }
    }

    private DeadLetters deadLetters() {
        return reading.fresh(Topic.DLQ, Topic.REPLAYS).deadLetters();
    }

    private synchronized WeirClient client() {
        if (client == null) {
            client = new WeirClient(connection.cluster(), connection.records());
        }
        return client;
    }
}
