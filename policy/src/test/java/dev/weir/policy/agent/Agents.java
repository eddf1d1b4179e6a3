package dev.weir.policy.agent;

import dev.weir.model.DeadLetter;
import dev.weir.model.Result;
import dev.weir.policy.protocol.Replay;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.rig.Does;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** An agent with one tool of each kind. */
final class Agents {
    static final String SEARCH = "{\"q\":\"a\"}";
    static final String EMAIL = "{\"to\":\"a@example.com\"}";

    private Agents() {}

    static String config(String task, String search) {
        return """
                models:
                  a: {price: {input: 1, output: 1}}
                  b: {price: {input: 1, output: 1}}
                  planless: {tool_calls: json, price: {input: 1, output: 1}}
                tools:
                  search: {description: Finds., http: 'http://127.0.0.1:1', side_effects: false,
                           parameters: {properties: {q: {type: string}, lang: {type: string}}, required: [q]}, %s}
                  mirror: {description: Finds., http: 'http://127.0.0.1:1', side_effects: false}
                  ticket: {description: Files., http: 'http://127.0.0.1:1', approval: false, idempotent: true, fallback: pay}
                  pay: {description: Pays., http: 'http://127.0.0.1:1', approval: false, cost_usd: 0.01}
                  email: {description: Sends., http: 'http://127.0.0.1:1', parameters: {required: [to]},
                          rules: [{check: "arguments.to.contains('@')", message: to must be an address}]}
                tasks:
                  t: {tools: [search, ticket, pay, email], %s}
                """.formatted(search, task.contains("models:") ? task : "models: [a, b], " + task);
    }

    static Rig rig(String task) {
        return rig(task, "");
    }

    static Rig rig(String task, String search) {
        return new Rig(config(task, search), 3).using(use -> Does.give("\"fine\""));
    }

    /** A planner that takes these steps whichever model is asked, and then answers. */
    static Function<Sent, Says> plan(Says... steps) {
        return call -> call.job().briefing().steps().size() < steps.length
                ? steps[call.job().briefing().steps().size()]
                : Says.answer("done");
    }

    static List<String> used(Rig rig) {
        return rig.uses.stream()
                .map(use -> use.callee() + " " + use.call().arguments())
                .toList();
    }

    static List<String> actions(Result result) {
        return result.actions().stream()
                .map(action -> action.tool() + " " + action.status().label())
                .toList();
    }

    static Result last(Rig rig) {
        return rig.results.getLast();
    }

    static Sent lastCall(Rig rig) {
        return rig.calls.getLast();
    }

    /** Decides the latest case, and gives the latest result. */
    static Result decide(Rig rig, RunMessage.Action action, String text, String arguments) {
        rig.send(
                "a",
                new RunMessage.Command(
                        "c", action, "reviewer", rig.cases.getLast().result().caseId(), text, arguments));
        return last(rig.advance(Duration.ofHours(1)));
    }

    static Result replay(Rig rig) {
        DeadLetter entry = rig.deadLetters.getLast();
        rig.send(entry.result().executionId(), Replay.of(entry, entry.original().valueBase64(), null, "c", "someone"));
        return last(rig.advance(Duration.ofHours(1)));
    }
}
