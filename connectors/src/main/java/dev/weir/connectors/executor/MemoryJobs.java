package dev.weir.connectors.executor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.weir.connectors.Daemons;
import dev.weir.connectors.provider.Embedded;
import dev.weir.connectors.provider.ProviderClient;
import dev.weir.connectors.vector.VectorStores;
import dev.weir.connectors.vector.Vectors;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Judge;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Memory;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.memory.Chores;
import dev.weir.policy.memory.Keepsake;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.request.Content;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** Embeds, and then reads or writes the vector database. Its threads are its own, so a database that hangs holds up no other job. */
final class MemoryJobs implements AutoCloseable {
    /** A request goes on without its memory rather than wait longer than this for it. */
    private static final Duration LONGEST_RECALL = Duration.ofSeconds(10);
    /** For so long after a fault of the database, jobs fail at once and pay for no embedding. */
    private static final long REST_MS = 3_000;

    private static final String NO_DATABASE = "The vector database does not answer.";

    private final Config config;
    private final Clock clock;
    private final ProviderClient providers;
    private final Workers workers;
    private final @Nullable Vectors vectors;
    private final ExecutorService readers = Daemons.pool("weir-recall", 4);
    private final ExecutorService writers = Daemons.pool("weir-memorise", 2);
    private volatile long restUntil;

    private interface Query {
        void run(Vectors database, Embedded embedded) throws SQLException;
    }

    MemoryJobs(Config config, Clock clock, ProviderClient providers, Workers workers) {
        this.config = config;
        this.clock = clock;
        this.providers = providers;
        this.workers = workers;
        this.vectors = VectorStores.of(config);
    }

    void recall(Job.Recall job, Try attempt) {
        Chores.Cause asker = job.asker();
        Task task = config.task(asker.task());
        if (task == null) {
            attempt.uncalled(Outcome.MODEL_UNAVAILABLE, "The task is no longer configured.");
            return;
        }
        Content content = Content.of(job.request());
        var owner = new Vectors.Owner(asker.tenantId(), asker.userId());
        embed(job, List.of(content.question(task)), LONGEST_RECALL, attempt, readers, (database, embedded) -> {
            float[] question = embedded.vectors().getFirst();
            Memory.Facts wanted = task.facts();
            List<String> facts = wanted == null || asker.userId() == null
                    ? List.of()
                    : database.recall(owner, question, wanted.minSimilarity(), wanted.max());
            Optional<Vectors.Answer> similar = job.scope() == null || task.minSimilarity() == null
                    ? Optional.empty()
                    : database.similar(
                            owner,
                            job.scope(),
                            question,
                            task.minSimilarity(),
                            clock.instant().minus(requireNonNull(task.cacheTtl())));
            workers.check(
                    task.name(),
                    () -> new Judge.Finding(
                            Outcome.SUCCESS,
                            List.of(),
                            similar.flatMap(answer -> checked(task, content, answer, attempt))
                                    .orElse(null)),
                    finding -> attempt.answer(embedded.reply(), finding, JsonText.of(Json.MAPPER.valueToTree(facts))));
        });
    }

    void memorise(Job.Memorise job, Try attempt) {
        Chores.Cause cause = job.source();
        var source = new Vectors.Source(
                new Vectors.Owner(cause.tenantId(), cause.userId()),
                cause.sessionId(),
                Instant.ofEpochMilli(cause.at()));
        embed(job, job.texts(), ChronoUnit.DAYS.getDuration(), attempt, writers, (database, embedded) -> {
            Keepsake kept = job.answer();
            if (kept == null) {
                database.remember(source, job.facts(), embedded.vectors());
            } else {
                database.keep(
                        source,
                        kept.scope(),
                        kept.question(),
                        embedded.vectors().getFirst(),
                        new Vectors.Answer(kept.stage(), kept.model(), kept.text()),
                        Instant.ofEpochMilli(kept.expiresAt()));
            }
            attempt.answer(embedded.reply(), null);
        });
    }

    @Override
    public void close() {
        readers.shutdown();
        writers.shutdown();
        if (vectors != null) {
            vectors.close();
        }
    }

    private void embed(
            Job.Permitted job, List<String> texts, Duration longest, Try attempt, Executor threads, Query then) {
        Model model = config.models().get(job.callee());
        if (vectors == null
                || model == null
                || !model.name().equals(requireNonNull(config.vectors()).model())) {
            attempt.uncalled(Outcome.MODEL_UNAVAILABLE, "The embedding model is no longer configured.");
        } else if (isResting()) {
            attempt.uncalled(Outcome.UNKNOWN_FAILURE, NO_DATABASE);
        } else if (attempt.begin(Comparators.min(model.timeout(), longest))) {
            providers.embed(model, texts, attempt.timeoutMs()).onSuccess(embedded -> {
                attempt.replied();
                threads.execute(() -> query(embedded, attempt, then));
            });
        }
    }

    private void query(Embedded embedded, Try attempt, Query query) {
        Reply reply = embedded.reply();
        if (reply.outcome() != Outcome.SUCCESS) {
            attempt.answer(reply, null);
            return;
        }
        try {
            if (!isResting()) {
                query.run(requireNonNull(vectors), embedded);
                return;
            }
        } catch (SQLException | RuntimeException e) {
            attempt.log().warn(NO_DATABASE, e);
            restUntil = clock.millis() + REST_MS;
        }
        attempt.answer(reply.rejected(Outcome.UNKNOWN_FAILURE, NO_DATABASE), null);
    }

    private Optional<Draft> checked(Task task, Content content, Vectors.Answer answer, Try attempt) {
        try {
            return new Judge(config, task, content).similar(answer.stage(), answer.model(), answer.text());
        } catch (RuntimeException | StackOverflowError e) {
            attempt.log().error("A check failed", e);
            return Optional.empty();
        }
    }

    private boolean isResting() {
        return clock.millis() < restUntil;
    }
}
