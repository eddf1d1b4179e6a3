package dev.weir.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Decision;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Reading;
import dev.weir.app.runtime.DataDir;
import dev.weir.app.runtime.Instance;
import dev.weir.ledger.Cases;
import dev.weir.ledger.Execution;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.protocol.RunMessage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Plays the customers of {@code examples/support-agent} one at a time, and the person who approves. */
public record AgentDemo(Narrator out, Consumer<String> notices, CompletableFuture<?> stop) {
    static final String EXAMPLE = "support-agent";

    public void run() throws IOException, ConfigException {
        List<ToolServer.Call> calls = new CopyOnWriteArrayList<>();
        Queue<String> refused = new ConcurrentLinkedQueue<>();
        try (var example =
                        Example.unpack(EXAMPLE, new Corrections(new UnreliablePlanner(), refused::add), "weir.yaml");
                var tools = new ToolServer(0, Set.of("create_ticket"), calls::add)) {
            Config config = example.config(Map.of("SUPPORT_TOOLS_URL", tools.url()));
            out.tell("The agent of examples/support-agent runs on a real Kafka broker in this process.");
            out.tell("Its planner is scripted. The planner and one tool misbehave on purpose, and no email is sent.");
            work(config, example, new AgentStory(out, calls, refused));
            out.tell("\nFor a real provider, see examples/support-agent/README.md.");
        }
    }

    private void work(Config config, Example example, AgentStory story) throws IOException {
        try (DataDir data = DataDir.claim(example.dataDir());
                var instance = new Instance(config, data, 0, notices, stop);
                var operations = new Operations(
                        config,
                        instance.connection(),
                        Reading.patient(config.ledger(), instance.connection(), example.dataDir(), notices))) {
            operations.reading().follow();
            await(instance.start(), instance);
            for (String request : new String(Example.read(EXAMPLE, "requests.jsonl"), UTF_8)
                    .lines()
                    .toList()) {
                story.asked(new JsonText(request).tree());
                var admitted = operations.admission().admit(request.getBytes(UTF_8), null);
                CompletableFuture<Result> first =
                        operations.submit(admitted, Map.of(), true).result();
                await(first, instance);
                Result result = first.join();
                while (result.failureReason() == FailureReason.APPROVAL_REQUIRED) {
                    Cases.Case waiting = operations.caseOf(requireNonNull(result.caseId()), null);
                    story.paused(waiting.record());
                    result = approve(waiting, operations, instance);
                }
                story.ended(result);
            }
        }
    }

    /** Gives the request's next result. */
    private Result approve(Cases.Case waiting, Operations operations, Instance instance) {
        Optional<Execution> now = operations.decide(
                waiting, new Decision(RunMessage.Action.APPROVE, "the demo", null), Operations.PATIENCE);
        while (true) {
            Optional<Result> next = now.map(Execution::result)
                    .map(result -> result.as(Result.class))
                    .filter(result -> result.isFinal() || !waiting.caseId().equals(result.caseId()));
            if (next.isPresent()) {
                return next.get();
            }
            await(operations.reading().nextTurn(), instance);
            now = operations.executions(waiting.executionId()).stream().findFirst();
        }
    }

    private void await(CompletableFuture<?> awaited, Instance instance) {
        CompletableFuture<CannotRun> failure = instance.failure();
        CompletableFuture.anyOf(awaited, failure, stop).join();
        if (failure.isDone() || stop.isDone()) {
            throw failure.getNow(new CannotRun("Stopped."));
        }
    }
}
