package dev.weir.bench.promise;

import dev.weir.bench.harness.Setup;
import dev.weir.model.Attempt;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.simulator.Response;
import dev.weir.simulator.SimulatedCall;
import java.math.BigDecimal;

/** The drills' kind of task. A right answer names its own request, so that a mix-up would show. */
public final class Echo {
    /** For a task whose model has a price. */
    public static final BigDecimal MAX_COST_USD = new BigDecimal("0.002");

    private static final int MAX_CALLS = 12;
    private static final int MAX_CORRECTIONS = 2;

    private Echo() {}

    /** A task and a model of the same name, each with more settings, which may be empty. */
    public static Setup setup(String name, String model, String task) {
        return Setup.EMPTY.model(name, model).and(task(name, name, task));
    }

    public static Setup task(String name, String models, String more) {
        return Setup.EMPTY.task(name, """
                models: [%s], max_calls: %d, max_corrections: %d, \
                schema: {type: object, required: [id], properties: {id: {type: string}}}, \
                rules: ['input.startsWith(output.id + " ")'], %s""".formatted(models, MAX_CALLS, MAX_CORRECTIONS, more));
    }

    public static String requestId(SimulatedCall call) {
        String prompt = call.turns().getFirst();
        return prompt.substring(0, prompt.indexOf(' '));
    }

    public static Response answer(String requestId) {
        return Response.answer("{\"id\": \"" + requestId + "\"}");
    }

    public static boolean holdsOnlyItsOwnAnswer(Result result) {
        JsonText output = result.parsedOutput();
        return result.status() == Result.Status.SUCCESS
                ? output != null && output.tree().path("id").asText().equals(result.requestId())
                : output == null && result.rawOutput() == null;
    }

    static boolean isWithinCaps(Result result) {
        long corrections = result.attempts().stream()
                .filter(attempt -> attempt.kind() == Attempt.Kind.CORRECTION || attempt.kind() == Attempt.Kind.REPAIR)
                .count();
        long paid = result.attempts().stream()
                .filter(attempt ->
                        attempt.outcome() != Outcome.PROVIDER_ERROR && attempt.outcome() != Outcome.RATE_LIMIT)
                .count();
        BigDecimal cost = result.costUsd();
        return corrections <= MAX_CORRECTIONS
                && paid <= MAX_CALLS
                && (cost == null || cost.compareTo(MAX_COST_USD) <= 0);
    }
}
