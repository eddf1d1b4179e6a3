package dev.weir.app.demo;

import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import dev.weir.simulator.SimulatedCall;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Both examples' models, with an outage of the first every few minutes, and now and then a key that is refused once. */
final class Weather implements Script {
    private static final long CYCLE_S = 240;
    private static final long OUTAGE_FROM_S = 60;
    private static final long OUTAGE_UNTIL_S = 110;
    private static final Pattern UNLUCKY = Pattern.compile("Invoice INV-\\d+-(\\d*[05]2)\\n");

    private final Script clerk = new UnreliableClerk();
    private final Script planner = new UnreliablePlanner();
    private final Set<String> refused = new HashSet<>();
    private final Instant start;

    Weather(Instant start) {
        this.start = start;
    }

    @Override
    public Response respond(SimulatedCall call) {
        long second =
                Duration.between(start, Instant.ofEpochMilli(call.atMillis())).toSeconds() % CYCLE_S;
        if (call.model().equals("gpt-4o") && second >= OUTAGE_FROM_S && second < OUTAGE_UNTIL_S) {
            return Response.serverError();
        }
        Matcher unlucky = UNLUCKY.matcher(call.turns().getFirst());
        if (unlucky.find() && refused.add(unlucky.group(1))) {
            return Response.unauthorized();
        }
        return (call.body().has("tools") ? planner : clerk).respond(call);
    }
}
