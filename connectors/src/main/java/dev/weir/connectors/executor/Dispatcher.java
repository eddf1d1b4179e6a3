package dev.weir.connectors.executor;

import dev.weir.model.Outcome;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.request.InvalidRequest;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Starts each job that holds a permit at its time. */
final class Dispatcher {
    private final Vertx vertx;
    private final Clock clock;
    private final Workers workers;
    private final Map<String, Turnstile> turnstiles = new ConcurrentHashMap<>();

    /** It must lead to one answer, unless it throws before it has sent anything. */
    interface Start {
        void run(Try attempt) throws InvalidRequest;
    }

    Dispatcher(Vertx vertx, Clock clock, Workers workers) {
        this.vertx = vertx;
        this.clock = clock;
        this.workers = workers;
    }

    void run(String run, Job.Permitted job, BooleanSupplier mayStart, Consumer<Message> answer, Start start) {
        var attempt = new Try(run, job.id(), job.timing(), clock, mayStart, answer);
        Turnstile turnstile = turnstiles.computeIfAbsent(job.callee(), callee -> new Turnstile(workers));
        Runnable enter = () -> turnstile.enter(() -> {
            guard(attempt, start);
            // A thread keeps to one event loop, so this runs once that has taken the call up.
            vertx.runOnContext(begun -> turnstile.leave());
        });
        long early = job.timing().notBefore() - clock.millis();
        if (early <= 0) {
            enter.run();
        } else {
            vertx.setTimer(early, timer -> enter.run());
        }
    }

    /** A job that is never answered would hold its request for as long as this process lives. */
    private static void guard(Try attempt, Start start) {
        try {
            start.run(attempt);
        } catch (InvalidRequest e) {
            attempt.uncalled(Outcome.BAD_REQUEST, String.valueOf(e.getMessage()));
        } catch (RuntimeException | StackOverflowError e) {
            attempt.log().error("A call could not be prepared", e);
            attempt.uncalled(Outcome.UNKNOWN_FAILURE, "The call could not be prepared.");
        }
    }
}
