package dev.weir.connectors.executor;

import dev.weir.client.SchemaRegistry;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.Job;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands each kind of job to its handler. Network waits take no thread, and checks run off the event loop. */
public final class Jobs implements AutoCloseable {
    private final Workers workers = new Workers();
    private final ModelCalls calls;
    private final CheckJobs checks;
    private final SchemaLookUps schemas;
    private final Webhooks webhooks;
    private volatile boolean holdingCalls;

    public Jobs(Config config, @Nullable SchemaRegistry registry, Vertx vertx, Clock clock) {
        this.calls = new ModelCalls(config, vertx, clock, workers);
        this.checks = new CheckJobs(config, workers);
        this.schemas = new SchemaLookUps(registry);
        this.webhooks = new Webhooks(config, vertx);
    }

    /** From now on every call to a model is given back, at no cost. */
    public void holdCalls() {
        holdingCalls = true;
    }

    /** Gives exactly one message to {@code answer}, on a worker thread. A call starts only while {@code mayStart}. */
    void run(Job job, BooleanSupplier mayStart, Consumer<Message> answer) {
        Runnable handOver = job.accept(new Job.Handler<>() {
            @Override
            public Runnable call(Job.ModelCall call) {
                return () -> calls.run(call, () -> !holdingCalls && mayStart.getAsBoolean(), answer);
            }

            @Override
            public Runnable check(Job.OutputCheck check) {
                return () -> checks.check(check, answer);
            }

            @Override
            public Runnable vet(Job.Vet vet) {
                return () -> checks.vet(vet, answer);
            }

            @Override
            public Runnable lookUp(Job.SchemaLookUp lookUp) {
                return () -> schemas.lookUp(lookUp, answer);
            }

            @Override
            public Runnable post(Job.Post post) {
                return () -> webhooks.post(post).onSuccess(posted -> workers.execute(() -> answer.accept(posted)));
            }
        });
        handOver.run();
    }

    @Override
    public void close() {
        workers.close();
        schemas.close();
    }
}
