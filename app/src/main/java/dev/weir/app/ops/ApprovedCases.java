package dev.weir.app.ops;

import dev.weir.client.Topic;
import dev.weir.ledger.Cases;
import dev.weir.ledger.Execution;
import dev.weir.ledger.Ledger;
import dev.weir.model.Event;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cases whose answer a person approved, as it was or edited, and that ended with it. */
public final class ApprovedCases {
    /** Small, since a case may hold megabytes. */
    private static final int PAGE = 50;

    private final Ledger ledger;

    public record Approved(TriageCase reviewed, Result result) {}

    public ApprovedCases(Reading reading) {
        this.ledger = reading.fresh(Topic.EVENTS, Topic.CASES);
    }

    /** Oldest request first, read as they are needed. */
    public Iterator<Approved> of(@Nullable String task, @Nullable String tenant) {
        return Stream.iterate(
                        ledger.cases().closed(task, tenant, "", PAGE),
                        page -> !page.isEmpty(),
                        page -> ledger.cases()
                                .closed(task, tenant, page.getLast().caseId(), PAGE))
                .flatMap(List::stream)
                .flatMap(closed -> approved(closed).stream())
                .iterator();
    }

    private Optional<Approved> approved(Cases.Case closed) {
        TriageCase reviewed = closed.record();
        return ledger.executions()
                .byId(closed.executionId())
                .map(Execution::result)
                .map(result -> result.as(Result.class))
                .filter(result -> result.status() == Result.Status.SUCCESS
                        && closed.caseId().equals(result.caseId()))
                .filter(result -> reviewed.proposedCall() == null && endedByApproval(closed))
                .map(result -> new Approved(reviewed, result));
    }

    /** After a retry, or the approval of a tool call, a model wrote an answer that nobody has read. */
    private boolean endedByApproval(Cases.Case closed) {
        return ledger.executions().steps(closed.executionId()).stream()
                .filter(step -> step.type() == Event.Type.COMMAND_APPLIED || step.type() == Event.Type.ATTEMPTED)
                .reduce((earlier, later) -> later)
                .filter(last -> last.type() == Event.Type.COMMAND_APPLIED)
                .isPresent();
    }
}
