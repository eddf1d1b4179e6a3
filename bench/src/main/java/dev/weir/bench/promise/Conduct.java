package dev.weir.bench.promise;

import dev.weir.simulator.Response;
import dev.weir.simulator.SimulatedCall;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** How a model treats a call. */
@FunctionalInterface
public interface Conduct {
    Conduct INSTANT = (call, right) -> right;
    Conduct DOWN = always(Response.serverError());

    /** {@code right} is the answer that passes the checks. The log takes any other response for a failure. */
    Response respond(SimulatedCall call, Response right);

    default Duration latency() {
        return Duration.ZERO;
    }

    default Conduct taking(Duration time) {
        Conduct quick = this;
        return new Conduct() {
            @Override
            public Response respond(SimulatedCall call, Response right) {
                return quick.respond(call, right);
            }

            @Override
            public Duration latency() {
                return time;
            }
        };
    }

    static Conduct always(Response response) {
        return (call, right) -> response;
    }

    /** Nine calls in a hundred go wrong. A correction gets no bad answer, so that no request waits for a review. */
    static Conduct unreliable(RandomGenerator random) {
        return (call, right) -> {
            boolean correction = call.turns().size() > 1;
            return switch (random.nextInt(100)) {
                case 0, 1, 2 -> Response.serverError();
                case 3 -> Response.reset();
                case 4 -> Response.rateLimited(Duration.ofSeconds(1));
                case 5 -> correction ? right : Response.empty();
                case 6, 7 -> correction ? right : Response.answer("{\"id\": \"another\"}");
                case 8 -> correction ? right : Response.answer("{\"id\": 7}");
                default -> right;
            };
        };
    }
}
