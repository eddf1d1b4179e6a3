package dev.weir.app.demo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Attempt;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;

/** Tells an agent's requests from their results, beside what the tools' server saw. */
final class AgentStory {
    private static final String COLUMNS = "    %-10s %-13s %-17s %s";

    private final Narrator out;
    private final List<ToolServer.Call> calls;
    private final Queue<String> refused;
    private final Set<String> sessions = new HashSet<>();
    private int attemptsTold;
    private int callsTold;

    /** {@code calls} and {@code refused} grow while the agent runs. */
    AgentStory(Narrator out, List<ToolServer.Call> calls, Queue<String> refused) {
        this.out = out;
        this.calls = calls;
        this.refused = refused;
    }

    void asked(JsonNode request) throws IOException {
        String session = request.path("session_id").asText();
        out.tell("\n%s, %s session %s: \"%s\""
                .formatted(
                        request.at("/input/company").asText(),
                        sessions.add(session) ? "in the new" : "with the memory of",
                        session,
                        request.at("/input/message").asText()));
        attemptsTold = 0;
    }

    void paused(TriageCase waiting) throws IOException {
        TriageCase.ProposedCall call = requireNonNull(waiting.proposedCall());
        attempts(waiting.result());
        out.tell("  Paused for approval: " + call.tool() + " " + call.arguments());
        out.tell("  The demo now approves it, as a person would with `weir triage approve`.");
    }

    void ended(Result result) throws IOException {
        attempts(result);
        out.tell("  Answer (%s%s): \"%s\""
                .formatted(
                        result.status().label(),
                        result.actions().isEmpty() ? ", with no tool" : "",
                        requireNonNullElse(result.rawOutput(), String.valueOf(result.message()))));
        if (callsTold < calls.size()) {
            out.tell("  Every call that the tools' server got:");
        }
        for (; callsTold < calls.size(); callsTold++) {
            out.tell(line(calls.get(callsTold), calls.subList(0, callsTold)));
        }
    }

    private void attempts(Result result) throws IOException {
        for (; attemptsTold < result.attempts().size(); attemptsTold++) {
            Attempt attempt = result.attempts().get(attemptsTold);
            out.tell(Story.line(attempt, COLUMNS));
            if (attempt.outcome() == Outcome.INVALID_TOOL_CALL && !refused.isEmpty()) {
                out.tell("  Not run, and sent back to the planner: " + refused.remove());
            }
        }
    }

    private static String line(ToolServer.Call call, List<ToolServer.Call> earlier) {
        boolean repeated =
                earlier.stream().anyMatch(other -> other.idempotencyKey().equals(call.idempotencyKey()));
        return String.format(
                Locale.ROOT,
                "    %d  key %.8s  %-13s %s%s%s",
                call.status(),
                call.idempotencyKey(),
                call.tool(),
                call.arguments(),
                call.beside() > 0 ? "  (in parallel)" : "",
                repeated ? "  (the same key)" : "");
    }
}
