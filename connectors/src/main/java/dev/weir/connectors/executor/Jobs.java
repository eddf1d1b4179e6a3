package dev.weir.connectors.executor;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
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
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Classified;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.Intake;
import dev.weir.policy.request.InvalidRequest;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does each kind of job. Network waits take no thread, and checks run off the event loop. */
public final class Jobs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final long TIMER_SLACK_MS = 10;
    /** Keeps large replies to a pace that the flow can take, since other outcomes queue behind them. */
    private static final long LARGE_REPLY_STAYS_MS = 1_000;

    private static final int MOST_UNVETTED_PER_TASK = 256;

    private final Config config;
    private final Clock clock;
    private final Vertx vertx;
    private final ProviderClient providers;

    private final Intake intake;
    private final Map<String, ReplySpace> replySpaces;
    private final Map<String, Semaphore> vettingRoom = new ConcurrentHashMap<>();
    private final Workers workers = new Workers();

    /** Schemas that a model has refused natively and then taken in the prompt. */
    private final Set<ModelSchema> promptOnly = Collections.newSetFromMap(CacheBuilder.newBuilder()
            .maximumSize(1_000)
            .<ModelSchema, Boolean>build()
            .asMap());

    private record ModelSchema(String model, int schemaHash) {}

    public Jobs(Config config, Vertx vertx, Clock clock) {
        this.config = config;
        this.clock = clock;
        this.vertx = vertx;
        this.intake = new Intake(config);
        this.replySpaces = Maps.toMap(
                config.models().keySet(),
                model -> new ReplySpace(Headroom.ofThisProcess().replyBytesPerModel()));
        this.providers = new ProviderClient(vertx, config.limits(), clock);
    }

    /** Gives exactly one message to {@code answer}, on a worker thread. A call starts only while {@code mayStart}. */
    void run(Job job, BooleanSupplier mayStart, Consumer<RunMessage> answer) {
        Runnable handOver = job.accept(new Job.Handler<>() {
            @Override
            public Runnable call(Job.ModelCall call) {
                Runnable start =
                        () -> workers.execute(() -> guard(call, answer, () -> startCall(call, mayStart, answer)));
                long early = call.timing().notBefore() - clock.millis();
                return early <= 0 ? start : () -> vertx.setTimer(early, timer -> start.run());
            }

            @Override
            public Runnable check(Job.OutputCheck check) {
                return () -> workers.check(
                        lane(check.task()), () -> new RunMessage.Checked(check.id(), checked(check)), answer::accept);
            }

            @Override
            public Runnable vet(Job.Vet vet) {
                return () -> startVetting(vet, answer);
            }
        });
        handOver.run();
    }

    @Override
    public void close() {
        workers.close();
    }

    /** No desk has admitted it, so it is given back when its task has its share of the executor. */
    private void startVetting(Job.Vet vet, Consumer<RunMessage> answer) {
        String lane = lane(vet.task());
        int share = Ints.saturatedCast(Headroom.ofThisProcess().unvettedBytesPerTask());
        int weight = Ints.constrainToRange(vet.request().length, share / MOST_UNVETTED_PER_TASK, share);
        Semaphore room = vettingRoom.computeIfAbsent(lane, task -> new Semaphore(share));
        if (room.tryAcquire(weight)) {
            workers.check(lane, () -> intake.vet(vet), vetted -> {
                room.release(weight);
                answer.accept(vetted);
            });
        } else {
            workers.execute(() -> answer.accept(new RunMessage.Unanswered(vet.id(), false)));
        }
    }

    private String lane(@Nullable String task) {
        return task != null && config.tasks().containsKey(task) ? task : "";
    }

    private Draft checked(Job.OutputCheck check) {
        try {
            Task task = config.tasks().get(check.task());
            return task == null
                    ? check.draft().rejected(Outcome.INVALID_OUTPUT, List.of("The task no longer exists."))
                    : judge(task, Content.of(check.request())).approved(check.draft());
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("A check failed", e);
            return check.draft().rejected(Outcome.INVALID_OUTPUT, List.of("The checks could not be run."));
        }
    }

    private void startCall(Job.ModelCall whole, BooleanSupplier mayStart, Consumer<RunMessage> answer)
            throws InvalidRequest {
        Job.ModelCall call = whole.withoutRequest();
        Task task = config.tasks().get(call.task());
        Model model = config.models().get(call.model());
        if (task == null || model == null) {
            answer.accept(uncalled(call, Outcome.MODEL_UNAVAILABLE, "The task or the model is no longer configured."));
            return;
        }
        Content content = Content.of(whole.request());
        Conversation conversation = Prompts.of(task, call.stageIn(task), content, call.purpose(), call.basis());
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
                        if (space.isLarge()) {
                            vertx.setTimer(LARGE_REPLY_STAYS_MS, timer -> space.release());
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
    private void guard(Job.ModelCall call, Consumer<RunMessage> answer, Start start) {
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
