package dev.weir.bench.harness;

import dev.weir.model.Json;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import dev.weir.simulator.SimulatedCall;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A model that follows a plan. Like a real one it keeps no state, so it asks again for any step whose results it is
 * not shown.
 *
 * @param steps the tools that each step calls
 * @param answer makes the final answer of a request's id
 */
public record Planner(List<List<String>> steps, Function<String, Response> answer) implements Script {
    /** They name the call's place in the plan, so that a repeat shows whatever its key. */
    public record Arguments(String request, int step, int index) {
        public static final String SCHEMA = """
                {"type": "object", "required": ["request", "step", "index"], "properties": \
                {"request": {"type": "string"}, "step": {"type": "integer"}, "index": {"type": "integer"}}}""";
    }

    @Override
    public Response respond(SimulatedCall call) {
        String id = requestId(call);
        int results = call.toolResults().size();
        for (int step = 0; step < steps.size(); step++) {
            results -= steps.get(step).size();
            if (results < 0) {
                return calls(id, step);
            }
        }
        return answer.apply(id);
    }

    /** How many calls to tools a whole run makes. */
    public int callCount() {
        return steps.stream().mapToInt(List::size).sum();
    }

    /** From the user's last turn, since those before it are a session's memory. */
    public static String requestId(SimulatedCall call) {
        String prompt = call.body()
                .path("messages")
                .valueStream()
                .filter(message -> message.path("role").asText().equals("user"))
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .path("content")
                .asText();
        return prompt.substring(0, prompt.indexOf(' '));
    }

    private Response calls(String id, int step) {
        List<String> tools = steps.get(step);
        return Response.toolCalls(IntStream.range(0, tools.size())
                .mapToObj(index -> Map.entry(tools.get(index), Json.text(new Arguments(id, step, index))))
                .toList());
    }
}
