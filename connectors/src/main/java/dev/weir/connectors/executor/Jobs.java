package dev.weir.connectors.executor;

import dev.weir.client.SchemaRegistry;
import dev.weir.connectors.provider.ProviderClient;
import dev.weir.connectors.tool.ToolClient;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.Job;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hands each kind of job to its handler. Network waits take no thread, and checks run off the event loop. */
public final class Jobs implements AutoCloseable {
    private final Workers workers = new Workers();
    private final Dispatcher dispatcher;
    private final ModelCalls calls;
    private final ToolJobs tools;
    private final MemoryJobs memory;
    private final CheckJobs checks;
    private final SchemaLookUps schemas;
    private final Webhooks webhooks;
    private volatile Predicate<String> mayCall = run -> true;

    public Jobs(
            Config config,
            @Nullable SchemaRegistry registry,
            ToolClient toolClient,
            Staging staging,
            Vertx vertx,
            Clock clock) {
        var providers = new ProviderClient(vertx, config.limits(), clock);
        this.dispatcher = new Dispatcher(vertx, clock, workers);
        this.calls = new ModelCalls(config, vertx, providers, staging, workers);
        this.tools = new ToolJobs(config, toolClient, staging, workers);
        this.memory = new MemoryJobs(config, clock, providers, workers);
        this.checks = new CheckJobs(config, workers);
        this.schemas = new SchemaLookUps(registry);
        this.webhooks = new Webhooks(config, vertx);
    }

    /** From now on a call for any other request's key is given back, at no cost. */
    public void callOnlyFor(Set<String> runs) {
        mayCall = runs::contains;
    }

    /** Gives exactly one message to {@code answer}, on a worker thread. A call starts only while {@code isFresh}. */
    void run(String run, Job job, BooleanSupplier isFresh, Consumer<Message> answer) {
        BooleanSupplier mayStart = () -> mayCall.test(run) && isFresh.getAsBoolean();
        switch (job) {
            case Job.ModelCall call ->
                dispatcher.run(run, call, mayStart, answer, attempt -> calls.start(run, call, attempt));
            case Job.ToolUse use ->
                dispatcher.run(run, use, mayStart, answer, attempt -> tools.start(run, use, attempt));
            case Job.Recall recall ->
                dispatcher.run(run, recall, mayStart, answer, attempt -> memory.recall(recall, attempt));
            case Job.Memorise memorise ->
                dispatcher.run(run, memorise, mayStart, answer, attempt -> memory.memorise(memorise, attempt));
            case Job.OutputCheck check -> checks.check(check, new JobLog(run, check.id()), answer);
            case Job.Vet vet -> checks.vet(vet, answer);
            case Job.SchemaLookUp lookUp -> schemas.lookUp(lookUp, answer);
            case Job.Post post -> webhooks.post(post).onSuccess(posted -> workers.execute(() -> answer.accept(posted)));
        }
    }

    @Override
    public void close() {
        workers.close();
        schemas.close();
        memory.close();
    }
}
