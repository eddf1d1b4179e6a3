package dev.weir.app.signals;

import dev.weir.app.ops.Operations;
import dev.weir.app.signals.Poll.Probe;
import dev.weir.ledger.DeadLetters;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.Selection;
import dev.weir.model.FailureReason;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The gauges that are about the whole pipeline, and so are the same on every instance. */
record FleetProbes(Lag lag, Operations operations) {
    List<Probe> ofKafka() {
        return List.of(
                new Probe("weir.kafka.lag", "Records that a group has yet to read", lag::ofGroups),
                new Probe("weir.circuit.state", "0 is closed, 1 probing and 2 open", this::circuits));
    }

    List<Probe> ofLedger() {
        return List.of(
                new Probe(
                        "weir.ledger.lag",
                        "Records that the ledger has yet to read",
                        () -> lag.ofLedger(ledger().positions())),
                new Probe("weir.open.cases", "Cases that wait for a person", this::cases),
                new Probe("weir.dead.letters", "Dead letters that have not been replayed", this::deadLetters));
    }

    private Map<Tags, Long> circuits() {
        return operations.circuits().stream()
                .collect(Collectors.toMap(
                        circuit -> Tags.of("model", circuit.model()), circuit -> switch (circuit.state()) {
                            case CLOSED -> 0L;
                            case PROBING -> 1L;
                            case OPEN -> 2L;
                        }));
    }

    private Map<Tags, Long> cases() {
        Map<String, Long> byReason = ledger().cases().countOpen(null);
        long all = byReason.values().stream().mapToLong(Long::longValue).sum();
        long approvals = byReason.getOrDefault(FailureReason.APPROVAL_REQUIRED.label(), 0L);
        return Map.of(Tags.of("kind", "approval"), approvals, Tags.of("kind", "review"), all - approvals);
    }

    private Map<Tags, Long> deadLetters() {
        return Map.of(
                Tags.empty(),
                ledger().deadLetters().groups(Selection.ALL).stream()
                        .mapToLong(DeadLetters.Group::count)
                        .sum());
    }

    private Ledger ledger() {
        return operations.reading().asItIs();
    }
}
