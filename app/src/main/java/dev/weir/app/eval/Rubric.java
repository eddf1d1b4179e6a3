package dev.weir.app.eval;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.ops.Admission;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.policy.config.load.EvalEdition;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;

/** Asks a model whether an answer meets a case's rubric. */
final class Rubric {
    private Rubric() {}

    /** The answer is a JSON string in it, so nothing that it says can pass for the rubric. */
    static Admission.Admitted request(Golden golden, Observed seen) {
        String id = "judge-" + UUID.randomUUID();
        ObjectNode request = Json.MAPPER
                .createObjectNode()
                .put("request_id", id)
                .put("task_type", EvalEdition.judgeTask(requireNonNull(golden.judge())));
        ObjectNode input =
                request.putObject("input").put("rubric", golden.expect().rubric());
        input.set("request", golden.question());
        input.put("answer", seen.text());
        return new Admission.Admitted(null, id, null, Json.bytes(request));
    }

    static Score apply(Score score, Observed judged) {
        Result result = judged.result();
        BigDecimal cost = result == null ? null : result.costUsd();
        if (result == null || result.status() != Result.Status.SUCCESS) {
            String why = judged.obstacle()
                    .orElseGet(() -> requireNonNull(requireNonNull(result).failureReason())
                            .label());
            return score.judged(Score.Verdict.ERROR, List.of("the judge gave no verdict: " + why), cost);
        }
        JsonNode verdict = judged.value();
        return verdict.path("pass").booleanValue()
                ? score.judged(Score.Verdict.PASSED, List.of(), cost)
                : score.judged(
                        Score.Verdict.FAILED,
                        List.of("the judge failed it: " + verdict.path("reason").asText()),
                        cost);
    }
}
