package dev.weir.bench.faults;

import dev.weir.bench.harness.Setup;
import dev.weir.model.Attempt;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import dev.weir.simulator.SimulatedCall;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The task of the fault drills and its provider, whose answers name their request so that a mix-up would show. */
final class Workload implements Script {
    static final String TASK = "echo";

    private static final int MAX_ATTEMPTS = 5;
    private static final int MAX_CORRECTIONS = 2;

    /** The rule holds only for an answer that names its own request. */
    static final Setup SETUP = Setup.EMPTY
            .model(TASK, "timeout: 60s, circuit: {probe_after: 2s, reopen_for: 3s}")
            .task(TASK, """
                    models: echo, max_corrections: %d, retry: {max_attempts: %d, base_delay: 500ms}, \
                    schema: {type: object, required: [id]}, rules: ['input.startsWith(output.id + " ")']""".formatted(MAX_CORRECTIONS, MAX_ATTEMPTS));

    private final Map<String, Integer> calls = new ConcurrentHashMap<>();
    private final Duration latency;
    private final @Nullable SplittableRandom faults;

    /** With no {@code faults}, every call succeeds. */
    Workload(Duration latency, @Nullable SplittableRandom faults) {
        this.latency = latency;
        this.faults = faults;
    }

    @Override
    public Response respond(SimulatedCall call) {
        String prompt = call.turns().get(0);
        String id = prompt.substring(0, prompt.indexOf(' '));
        calls.merge(id, 1, Integer::sum);
        Response right = Response.answer("{\"id\": \"" + id + "\"}").after(latency);
        // A correction is always right, so that no request waits for a review.
        boolean correction = call.turns().size() > 1;
        return switch (faults == null ? -1 : faults.nextInt(100)) {
            case 0, 1, 2 -> Response.serverError();
            case 3 -> Response.reset();
            case 4 -> Response.rateLimited(Duration.ofSeconds(1));
            case 5 -> correction ? right : Response.empty();
            case 6, 7 -> correction ? right : Response.answer("{\"id\": \"another\"}");
            case 8 -> correction ? right : Response.answer("No JSON today.");
            default -> right;
        };
    }

    Map<String, Integer> calls() {
        return Map.copyOf(calls);
    }

    static boolean isSound(Result result) {
        JsonText output = result.parsedOutput();
        boolean answerIsRight = result.status() == Result.Status.SUCCESS
                ? output != null && output.tree().path("id").asText().equals(result.requestId())
                : output == null && result.rawOutput() == null;
        long corrections = Evidence.count(
                result, attempt -> attempt.kind() == Attempt.Kind.CORRECTION || attempt.kind() == Attempt.Kind.REPAIR);
        return answerIsRight && corrections <= MAX_CORRECTIONS;
    }
}
