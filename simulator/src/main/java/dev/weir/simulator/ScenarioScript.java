package dev.weir.simulator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;

/** Plays a scenario: first the key, then the limits, then the faults. */
public final class ScenarioScript implements Script {
    private static final Duration RANDOM_LIMIT_WAIT = Duration.ofSeconds(1);

    private record Charge(SlidingWindow window, long amount) {}

    private final SplittableRandom random;
    private final Map<String, SlidingWindow> requestsByModel = new HashMap<>();
    private final Map<String, SlidingWindow> tokensByModel = new HashMap<>();
    private Scenario scenario;

    ScenarioScript(Scenario scenario) {
        this.scenario = scenario;
        this.random = new SplittableRandom(scenario.seed());
    }

    @Override
    public synchronized Response respond(SimulatedCall call) {
        String key = scenario.apiKey();
        if (key != null && !key.equals(call.apiKey())) {
            return Response.unauthorized();
        }
        String answer = Objects.requireNonNullElseGet(scenario.answer(), () -> DefaultAnswer.to(call));
        List<Charge> charges = charges(call, answer);
        Response response = admit(charges, answer, call.atMillis());
        if (scenario.limitHeaders()) {
            for (Charge charge : charges) {
                response = response.stating(charge.window().allowance(call.atMillis()));
            }
        }
        return response;
    }

    /** Changes how many requests the window allows. The calls that it holds still count. */
    public synchronized void changeRequestLimit(int count) {
        Scenario.Limit old = scenario.requestLimit();
        if (old == null) {
            throw new IllegalStateException("the scenario has no request limit to change");
        }
        scenario = scenario.withRequestLimit(count, old.window());
        requestsByModel.values().forEach(window -> window.resize(count));
    }

    private List<Charge> charges(SimulatedCall call, String answer) {
        var charges = new ArrayList<Charge>();
        Scenario.Limit requests = scenario.requestLimit();
        if (requests != null) {
            charges.add(new Charge(
                    requestsByModel.computeIfAbsent(call.model(), model -> new SlidingWindow("requests", requests)),
                    1));
        }
        Scenario.Limit tokens = scenario.tokenLimit();
        if (tokens != null) {
            long amount = call.tokensIn()
                    + Tokens.in(Tokens.cut(answer, call.maxOutputTokens()).length());
            charges.add(new Charge(
                    tokensByModel.computeIfAbsent(call.model(), model -> new SlidingWindow("tokens", tokens)), amount));
        }
        return charges;
    }

    private Response admit(List<Charge> charges, String answer, long now) {
        long waitMs = 0;
        for (Charge charge : charges) {
            waitMs = Math.max(waitMs, charge.window().waitMs(charge.amount(), now));
        }
        if (waitMs == SlidingWindow.NEVER) {
            return Response.contextOverflow();
        }
        if (waitMs > 0) {
            return rateLimited(Duration.ofMillis(waitMs));
        }
        charges.forEach(charge -> charge.window().add(charge.amount(), now));
        double draw = random.nextDouble();
        for (Fault fault : Fault.values()) {
            draw -= scenario.faults().getOrDefault(fault, 0.0);
            if (draw < 0) {
                return spoil(answer, fault);
            }
        }
        return Response.answer(answer).after(scenario.latency());
    }

    private Response spoil(String answer, Fault fault) {
        return switch (fault) {
            case SERVER_ERROR -> Response.serverError();
            case RATE_LIMIT -> rateLimited(RANDOM_LIMIT_WAIT);
            case QUOTA -> Response.quota();
            case HANG -> Response.hang();
            case RESET -> Response.reset();
            case TRUNCATED -> Response.truncated(answer.substring(0, answer.length() / 2));
            case INVALID_JSON -> Response.answer("Here is the result, in plain words.");
            case REFUSAL -> Response.refusal();
            case EMPTY -> Response.empty();
        };
    }

    private Response rateLimited(Duration wait) {
        return Response.rateLimited(scenario.limitHeaders() ? wait : Duration.ZERO);
    }
}
