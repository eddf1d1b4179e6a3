package dev.weir.app.eval;

import static java.util.Objects.requireNonNull;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Admission;
import dev.weir.app.ops.Commands;
import dev.weir.app.runtime.Closer;
import dev.weir.app.runtime.Instance;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.client.WeirClient;
import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.Headers;
import dev.weir.model.Json;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import dev.weir.policy.config.Config;
import dev.weir.policy.money.BudgetMachine;
import dev.weir.policy.protocol.RunMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends requests into the eval's pipeline, approves their tool calls, and follows each to its result. For one thread. */
final class Traffic implements AutoCloseable {
    private static final String BY = "weir eval";
    private static final Duration POLL = Duration.ofMillis(50);

    private final Closer closer = new Closer();
    private final Instance instance;
    private final WeirClient client;
    private final Tail events;
    private final Tail triage;
    private final Duration timeout;
    private final @Nullable String exhaustion;
    private final CompletableFuture<CannotRun> failure;
    private final Map<String, Flight> flights = new LinkedHashMap<>();
    private final Map<String, TriageCase> cases = new HashMap<>();

    private static final class Flight {
        final long sentAt = System.nanoTime();
        final List<Event> attempts = new ArrayList<>();
        final Consumer<Observed> then;

        Flight(Consumer<Observed> then) {
            this.then = then;
        }
    }

    Traffic(Config config, Instance instance, Duration timeout) {
        this.instance = instance;
        this.timeout = timeout;
        this.failure = instance.failure();
        this.exhaustion = config.runAccount() == null ? null : BudgetMachine.exhaustion(config.runAccount());
        this.client = closer.add(
                new WeirClient(instance.cluster(), instance.connection().records()));
        this.events = closer.add(Tail.fromStart(instance.cluster(), Topic.EVENTS));
        this.triage = closer.add(Tail.fromStart(instance.cluster(), Topic.TRIAGE));
    }

    void send(Admission.Admitted request, Consumer<Observed> then) {
        flights.put(RequestKey.of(request.tenantId(), request.requestId()), new Flight(then));
        watch(client.send(
                        request.tenantId(),
                        request.requestId(),
                        request.sessionId(),
                        request.json(),
                        Map.of(Headers.TRIGGER, "eval"),
                        false)
                .stored());
    }

    int inFlight() {
        return flights.size();
    }

    /** Waits a moment for news, and tells the senders of the requests that have ended. */
    void poll() {
        if (failure.isDone()) {
            throw failure.join();
        }
        events.poll(POLL).forEach(record -> take(Json.read(record.value(), Event.class)));
        List<String> late = flights.entrySet().stream()
                .takeWhile(flight -> System.nanoTime() - flight.getValue().sentAt > timeout.toNanos())
                .map(Map.Entry::getKey)
                .toList();
        late.forEach(key -> giveUp(key, "there was no result within " + timeout.toSeconds() + " s; see --timeout"));
    }

    @Override
    public void close() {
        closer.close();
    }

    private void take(Event event) {
        if (exhaustion != null && exhaustion.equals(event.detail())) {
            throw new CannotRun("Stopped at --max-cost, with cases left. There is no verdict.");
        }
        String key = event.requestId() == null ? "" : RequestKey.of(event.tenantId(), event.requestId());
        Flight flight = flights.get(key);
        if (flight == null) {
            return;
        }
        Result result = event.result();
        if (event.type() == Event.Type.ATTEMPTED) {
            flight.attempts.add(event);
        } else if (event.type() == Event.Type.WAITING && !isStagedWait(flight)) {
            giveUp(key, "it waits for " + event.model() + ", which is unavailable (" + event.detail() + ")");
        } else if (result != null && result.failureReason() == FailureReason.APPROVAL_REQUIRED && !result.isFinal()) {
            command(key, RunMessage.Action.APPROVE, result.caseId());
        } else if (result != null) {
            flights.remove(key);
            flight.then.accept(new Observed(result, result.isFinal() ? null : held(result), flight.attempts, null));
        }
    }

    /** An injected fault opens no circuit, so the wait after it is over at once. One that never lets up would spin. */
    private static boolean isStagedWait(Flight flight) {
        return !flight.attempts.isEmpty()
                && flight.attempts.size() < 50
                && Fault.wasInjected(requireNonNull(flight.attempts.getLast().attempt()));
    }

    private @Nullable String held(Result pending) {
        // The case is written in the transaction of its event, so it is there or about to be.
        while (!cases.containsKey(pending.caseId())) {
            triage.poll(POLL).forEach(record -> {
                TriageCase opened = Json.read(record.value(), TriageCase.class);
                if (opened.result().failureReason() != FailureReason.APPROVAL_REQUIRED) {
                    cases.put(opened.result().caseId(), opened);
                }
            });
        }
        List<TriageCase.Answer> answers =
                requireNonNull(cases.remove(pending.caseId())).answers();
        return answers.isEmpty() ? null : answers.getLast().output();
    }

    private void giveUp(String key, String why) {
        Flight flight = requireNonNull(flights.remove(key));
        command(key, RunMessage.Action.CANCEL, null);
        flight.then.accept(new Observed(null, null, flight.attempts, why));
    }

    private void command(String key, RunMessage.Action action, @Nullable String caseId) {
        var command = new RunMessage.Command(UUID.randomUUID().toString(), action, BY, caseId, null);
        watch(client.store(
                Commands.record(instance.cluster(), instance.connection().layout(), key, command)));
    }

    private void watch(CompletableFuture<Void> stored) {
        var _ = stored.whenComplete((done, fault) -> {
            if (fault != null) {
                failure.complete(CannotRun.of("Kafka did not take a record", fault));
            }
        });
    }
}
