package dev.weir.app.eval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.model.TriageCase;
import java.util.Optional;

/** Makes a golden case of a case that a person approved. */
public final class Export {
    private Export() {}

    /** Empty if the input or the output is no longer to be had. */
    public static Optional<ObjectNode> golden(TriageCase reviewed, Result approved) {
        JsonNode input = reviewed.input() == null ? null : reviewed.input().tree();
        JsonNode output = approved.parsedOutput() != null
                ? approved.parsedOutput().tree()
                : TextNode.valueOf(approved.rawOutput());
        if (input == null || input.isNull() || output == null) {
            return Optional.empty();
        }
        ObjectNode golden = Json.MAPPER
                .createObjectNode()
                .put("name", approved.requestId() + " " + approved.caseId())
                .put("task_type", approved.taskType());
        // Tools authorise by these.
        if (approved.tenantId() != null) {
            golden.put("tenant_id", approved.tenantId());
        }
        if (approved.userId() != null) {
            golden.put("user_id", approved.userId());
        }
        golden.set(isMessages(input) ? "messages" : "input", input);
        ObjectNode expect = golden.putObject("expect");
        // What sent it to a person once may do so again, and then the answer that is held must be the right one.
        expect.putArray("status").add(Result.Status.SUCCESS.label()).add(Result.Status.TRIAGE.label());
        expect.set("output", output);
        return Optional.of(golden);
    }

    /** A case keeps either in one field. */
    private static boolean isMessages(JsonNode input) {
        return input.isArray()
                && !input.isEmpty()
                && input.valueStream()
                        .allMatch(turn -> turn.path("role").asText().matches("system|developer|user|assistant|tool"));
    }
}
