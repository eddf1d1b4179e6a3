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
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Classified;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.InvalidRequest;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes each call to a model at its time, and checks the reply. */
final class ModelCalls {

    private static final Logger LOG = LoggerFactory.getLogger(ModelCalls.class);
    private static final long TIMER_SLACK_MS = 10;
    /** Keeps large answers to a pace that the flow can take, since other outcomes queue behind them. */
    private static final long LARGE_REPLY_STAYS_MS = 1_000;

    private final Config config;
    private final Clock clock;
    private final Vertx vertx;
    private final ProviderClient providers;

    private final Map<String, ReplySpace> replySpaces;
    private final Map<String, Turnstile> turnstiles = new ConcurrentHashMap<>();
    private final Workers workers;

    /** Schemas that a model has refused natively and then taken in the prompt. */
    private final Set<ModelSchema> promptOnly = Collections.newSetFromMap(CacheBuilder.newBuilder()
            .maximumSize(1_000)
            .<ModelSchema, Boolean>build()
            .asMap());

    private record ModelSchema(String model, int schemaHash) {}

    ModelCalls(Config config, Vertx vertx, Clock clock, Workers workers) {
        this.config = config;
        this.clock = clock;
        this.vertx = vertx;
        this.workers = workers;
        this.replySpaces = Maps.toMap(
                config.models().keySet(),
                model -> new ReplySpace(Headroom.ofThisProcess().replyBytesPerModel()));
        this.providers = new ProviderClient(vertx, config.limits(), clock);
    }

    void run(Job.ModelCall call, BooleanSupplier mayStart, Consumer<Message> answer) {
        Turnstile turnstile = turnstiles.computeIfAbsent(call.model(), model -> new Turnstile(workers));
        Runnable start = () -> turnstile.enter(() -> {
            guard(call, answer, () -> startCall(call, mayStart, answer));
            // A thread keeps to one event loop, so this runs once that has taken the call up.
            vertx.runOnContext(begun -> turnstile.leave());
        });
        long early = call.timing().notBefore() - clock.millis();
        if (early <= 0) {
            start.run();
        } else {
            vertx.setTimer(early, timer -> start.run());
        }
    }

    private void startCall(Job.ModelCall whole, BooleanSupplier mayStart, Consumer<Message> answer)
            throws InvalidRequest {
        Job.ModelCall call = whole.withoutRequest();
        Task task = config.tasks().get(call.task());
        Model model = config.models().get(call.model());
        if (task == null || model == null) {
            answer.accept(uncalled(call, Outcome.MODEL_UNAVAILABLE, "The task or the model is no longer configured."));
            return;
        }
        Content content = Content.of(whole.request());
        Conversation conversation =
                Prompts.of(task, call.stageIn(task), content, call.purpose(), call.basis(), call.note());
        var schema = new ModelSchema(model.name(), Objects.hashCode(conversation.schema()));
        var invocation = new Invocation(
                model,
                conversation,
                call.purpose().byAuthor() ? task.params() : new JsonText("{}"),
                call.maxOutputTokens(),
                call.schemaInPrompt() || promptOnly.contains(schema));
        long startedAt = clock.millis();
        long timeLeft =
                Math.min(call.timing().deadline() - startedAt, call.timing().allowedMs());
        if (timeLeft <= 0 || startedAt > call.timing().startBy() || !mayStart.getAsBoolean()) {
            answer.accept(new RunMessage.Unanswered(call.id(), false));
            return;
        }
        long timeout = model.timeout().toMillis();
        ReplySpace.Claim space = requireNonNull(replySpaces.get(model.name())).claim();
        providers.call(invocation, Math.min(timeLeft, timeout), space).onSuccess(reply -> {
            long latency = clock.millis() - startedAt;
            if (call.schemaInPrompt() && reply.outcome() == Outcome.SUCCESS) {
                promptOnly.add(schema);
            }
            boolean cutShort =
                    reply.outcome() == Outcome.TIMEOUT && timeLeft < timeout && latency + TIMER_SLACK_MS >= timeLeft;
            workers.check(
                    task.name(),
                    () -> classify(call, judge(task, content), reply, startedAt, latency, cutShort),
                    classified -> {
                        answer.accept(classified);
                        if (space.isLarge() && classified.draft() != null) {
                            vertx.setTimer(LARGE_REPLY_STAYS_MS, timer -> space.release());
                        } else {
                            space.release();
                        }
                    });
        });
    }

    private static Classified classify(
            Job.ModelCall call, Judge judge, Reply reply, long startedAt, long latency, boolean cutShort) {
        Judge.Finding finding;
        try {
            finding = judge.judge(call, reply);
        } catch (InvalidRequest | RuntimeException | StackOverflowError e) {
            LOG.error("A check failed", e);
            finding = new Judge.Finding(Outcome.UNKNOWN_FAILURE, List.of("The answer could not be checked."), null);
        }
        return new Classified(
                call.id(),
                finding.outcome(),
                reply.httpStatus(),
                finding.errors(),
                finding.draft(),
                reply.usage(),
                startedAt,
                latency,
                reply.waitMs(),
                reply.rateLimits(),
                reply.circumstance(),
                cutShort);
    }

    private Judge judge(Task task, Content content) {
        return new Judge(task, content, config.limits().maxDepth());
    }

    /** A job that is never answered would hold its request for as long as this process lives. */
    private void guard(Job.ModelCall call, Consumer<Message> answer, Start start) {
        try {
            start.run();
        } catch (InvalidRequest e) {
            answer.accept(uncalled(call, Outcome.BAD_REQUEST, String.valueOf(e.getMessage())));
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("A call could not be prepared", e);
            answer.accept(uncalled(call, Outcome.UNKNOWN_FAILURE, "The call could not be prepared."));
        }
    }

    private Classified uncalled(Job.ModelCall call, Outcome outcome, String error) {
        return Classified.silent(call.id(), outcome, error, clock.millis(), Reply.Circumstance.NEVER_SENT);
    }

    private interface Start {
        void run() throws InvalidRequest;
    }
}
