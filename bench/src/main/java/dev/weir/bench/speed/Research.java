package dev.weir.bench.speed;

import dev.weir.bench.harness.Planner;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.ToolServer;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import java.util.Collections;
import java.util.List;

/** The extraction as an agent's task: five steps of one call to a tool, and then the same answer. */
final class Research {
    static final int STEPS = 5;
    static final String TOOL = "search";
    private static final String PASSAGE = "Acme billed twelve and a half dollars for the delivery";
    static final String FOUND = "{\"passage\":\"" + PASSAGE + "\"}";

    private Research() {}

    static Setup setup(ToolServer tools) {
        return tools.setup(TOOL, "side_effects: false")
                .model(Extraction.NAME, "")
                .task(
                        Extraction.NAME,
                        "models: %s, tools: [%s], schema: %s".formatted(Extraction.NAME, TOOL, Extraction.SCHEMA));
    }

    /** Fails a request that shows a result which is not the tool's, so that an answer stands for five whole steps. */
    static Script script() {
        var planner = new Planner(Collections.nCopies(STEPS, List.of(TOOL)), id -> Response.answer(Extraction.ANSWER));
        return call -> call.toolResults().stream().allMatch(result -> result.contains(PASSAGE))
                ? planner.respond(call)
                : Response.badRequest();
    }
}
