package dev.weir.app.eval;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.ops.Admission;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.RequestKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One golden case.
 *
 * @param request as intake will take it
 * @param toolResults the body that each of these tools answers with
 * @param judge the model that applies the rubric; null if there is none
 */
public record Golden(
        String name,
        String task,
        Admission.Admitted request,
        Expectation expect,
        List<Fault> faults,
        Map<String, JsonText> toolResults,
        @Nullable String judge) {

    String key() {
        return RequestKey.of(request.tenantId(), request.requestId());
    }

    /** The input or the messages. */
    JsonNode question() {
        JsonNode fields = Json.read(request.json(), JsonNode.class);
        return fields.hasNonNull("input") ? fields.get("input") : fields.path("messages");
    }
}
