package dev.weir.app.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.CannotRun;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Config;
import dev.weir.simulator.Response;
import dev.weir.simulator.SimulatedCall;
import dev.weir.simulator.Simulator;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The models and tools of the examples, for their golden cases. The models keep no state, and go by their prompts alone. */
public final class StandIns implements AutoCloseable {
    private static final Duration THINKING = Duration.ofMillis(50);
    private static final Pattern QUOTED = Pattern.compile("'([^']+)'");

    private final Simulator provider;
    private final ToolServer tools;

    public StandIns() throws IOException {
        provider = Simulator.start(Example.HOST, 0, call -> respond(call).after(THINKING));
        tools = new ToolServer(0, Set.of(), call -> {});
    }

    /** The environment in which an example finds them. The user's key is kept out of it. */
    public Map<String, String> in(Map<String, String> env) {
        Map<String, String> all = new HashMap<>(env);
        all.put("OPENAI_BASE_URL", provider.url() + "/v1");
        all.put("OPENAI_API_KEY", "simulated");
        all.put("SUPPORT_TOOLS_URL", tools.url());
        return all;
    }

    /** Somebody who asked for a simulation must not be billed. */
    public void requireServes(Config config) {
        config.providers().forEach((name, found) -> {
            if (!found.baseUrl().toString().equals(provider.url() + "/v1")) {
                throw new CannotRun("--simulate has scripts for the examples only, and would really call the provider "
                        + name + ". It needs base_url: ${OPENAI_BASE_URL}, as the examples have.");
            }
        });
    }

    @Override
    public void close() {
        tools.close();
        provider.close();
    }

    private static Response respond(SimulatedCall call) {
        String first = call.turns().getFirst();
        if (first.startsWith("{\"rubric\":")) {
            return judge(new JsonText(first).tree());
        }
        if (call.schema() != null && call.schema().path("properties").has("severity")) {
            return UnreliableClerk.criticise(first);
        }
        return call.body().has("tools") ? GulliblePlanner.respond(call) : GullibleClerk.respond(call);
    }

    /** It can only look for the phrases that a rubric quotes. Where there are none, it has no verdict. */
    private static Response judge(JsonNode shown) {
        List<String> phrases = QUOTED.matcher(shown.path("rubric").asText())
                .results()
                .map(found -> found.group(1))
                .toList();
        if (phrases.isEmpty()) {
            return Response.answer("I cannot tell.");
        }
        List<String> lacking = phrases.stream()
                .filter(phrase -> !shown.path("answer").asText().contains(phrase))
                .toList();
        return Response.answer(Json.MAPPER
                .createObjectNode()
                .put(
                        "reason",
                        lacking.isEmpty() ? "It says all of that." : "It does not say: " + String.join("; ", lacking))
                .put("pass", lacking.isEmpty())
                .toString());
    }
}
