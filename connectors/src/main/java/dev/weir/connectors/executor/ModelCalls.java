package dev.weir.connectors.executor;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import dev.weir.connectors.provider.Invocation;
import dev.weir.connectors.provider.ProviderClient;
import dev.weir.connectors.provider.ReplySpace;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Judge;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Headroom;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Conversation;
import dev.weir.policy.conversation.Prompts;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.InvalidRequest;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Makes calls to models, and checks the replies. */
final class ModelCalls {
    /** Keeps large answers to a pace that the flow can take, since other outcomes queue behind them. */
    private static final long LARGE_REPLY_STAYS_MS = 1_000;

    private final Config config;
    private final Vertx vertx;
    private final ProviderClient providers;
    private final Map<String, ReplySpace> replySpaces;
    private final Staging staging;
    private final Workers workers;
    /** Schemas that a model has refused natively and then taken in the prompt. */
    private final Set<ModelSchema> promptOnly = Collections.newSetFromMap(CacheBuilder.newBuilder()
            .maximumSize(1_000)
            .<ModelSchema, Boolean>build()
            .asMap());

    private record ModelSchema(String model, int schemaHash) {}

    ModelCalls(Config config, Vertx vertx, ProviderClient providers, Staging staging, Workers workers) {
        this.staging = staging;
        this.config = config;
        this.vertx = vertx;
        this.workers = workers;
        this.providers = providers;
        this.replySpaces = Maps.toMap(
                config.models().keySet(),
                model -> new ReplySpace(Headroom.ofThisProcess().replyBytesPerModel()));
    }

    void start(String run, Job.ModelCall whole, Try attempt) throws InvalidRequest {
        Job.ModelCall call = whole.withoutRequest();
        Task task = config.task(call.task());
        Model model = config.models().get(call.callee());
        if (task == null || model == null) {
            attempt.uncalled(Outcome.MODEL_UNAVAILABLE, "The task or the model is no longer configured.");
            return;
        }
        Content content = Content.of(whole.request());
        Conversation conversation =
                Prompts.of(config, task, call.stageIn(task), model.name(), content, call.briefing());
        var schema = new ModelSchema(model.name(), Objects.hashCode(conversation.schema()));
        // Many servers that enforce a schema can then call no tool.
        boolean plans = task.agent() != null && !conversation.tools().isEmpty();
        var invocation = new Invocation(
                model,
                conversation,
                call.purpose().byAuthor() ? task.params() : new JsonText("{}"),
                call.maxOutputTokens(),
                plans || call.schemaInPrompt() || promptOnly.contains(schema));
        if (!attempt.begin(model.timeout())) {
            return;
        }
        ReplySpace.Claim space = requireNonNull(replySpaces.get(model.name())).claim();
        Future<Reply> replied = staging.reply(run, call)
                .map(Future::succeededFuture)
                .orElseGet(() -> providers.call(invocation, attempt.timeoutMs(), space));
        replied.onSuccess(reply -> {
            attempt.replied();
            if (call.schemaInPrompt() && reply.outcome() == Outcome.SUCCESS) {
                promptOnly.add(schema);
            }
            workers.check(task.name(), () -> judge(call, new Judge(config, task, content), reply, attempt), finding -> {
                attempt.answer(reply, finding, null);
                if (space.isLarge() && finding.draft() != null) {
                    vertx.setTimer(LARGE_REPLY_STAYS_MS, timer -> space.release());
                } else {
                    space.release();
                }
            });
        });
    }

    private static Judge.Finding judge(Job.ModelCall call, Judge judge, Reply reply, Try attempt) {
        try {
            return judge.judge(call, reply);
        } catch (InvalidRequest | RuntimeException | StackOverflowError e) {
            attempt.log().error("A check failed", e);
            return new Judge.Finding(Outcome.UNKNOWN_FAILURE, List.of("The answer could not be checked."), null);
        }
    }
}
