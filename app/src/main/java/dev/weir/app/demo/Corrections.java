package dev.weir.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import dev.weir.simulator.SimulatedCall;
import java.util.function.Consumer;

/** Reads off a planner's prompts which call it is asked to mend. A result lists only the calls that ran. */
record Corrections(Script planner, Consumer<String> refused) implements Script {
    @Override
    public Response respond(SimulatedCall call) {
        JsonNode messages = call.body().path("messages");
        JsonNode last = messages.path(messages.size() - 1);
        if (last.path("role").asText().equals("tool")
                && !new JsonText(last.path("content").asText())
                        .tree()
                        .path("ok")
                        .asBoolean()) {
            JsonNode function = messages.path(messages.size() - 2).at("/tool_calls/0/function");
            refused.accept(function.path("name").asText() + " "
                    + function.path("arguments").asText());
        }
        return planner.respond(call);
    }
}
