package dev.weir.connectors.vector;

import dev.weir.policy.config.VectorSettings;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The facts that are remembered of users, and the answers that may be given again. Thread-safe.
 *
 * <p>Every call blocks, and fails within seconds if the database is away. The first one connects and makes the tables.
 * Writes may be repeated, in any order.
 */
public final class Vectors implements AutoCloseable {
    /** Null is a value of its own, distinct from the empty string. */
    public record Owner(@Nullable String tenant, @Nullable String user) {}

    /** The request that a write comes from, and when it was accepted. */
    public record Source(Owner owner, @Nullable String session, Instant at) {}

    public record Answer(String stage, String model, String text) {}

    private final Database database;
    private final Keys keys;
    private final Facts facts;
    private final Answers answers;

    /**
     * @param pipeline the topic prefix; pipelines that share a database never see each other's rows
     * @param space the provider's id of the embedding model; vectors of another model or length are ignored
     */
    public Vectors(VectorSettings settings, String pipeline, String space) {
        this.database = new Database(settings);
        this.keys = new Keys(pipeline, space);
        this.facts = new Facts(keys);
        this.answers = new Answers(keys);
    }

    /** Throws unless the database answers and is ready for use. */
    public void check() throws SQLException {
        database.read(Schema::version);
    }

    /** At most {@code max} facts whose cosine with the question reaches the minimum: the closest, then varied ones. */
    public List<String> recall(Owner owner, float[] question, double minSimilarity, int max) throws SQLException {
        return max <= 0
                ? List.of()
                : Diversity.choose(
                        database.read(sql ->
                                facts.closest(sql, owner, question, minSimilarity, Diversity.candidatesFor(max))),
                        max);
    }

    /** A fact that the owner already has is renewed, and from then on belongs to the later session. */
    public void remember(Source source, List<String> facts, List<float[]> vectors) throws SQLException {
        if (facts.size() != vectors.size()) {
            throw new IllegalArgumentException(vectors.size() + " vectors for " + facts.size() + " facts");
        }
        writeUnlessForgotten(source, sql -> this.facts.add(sql, source, facts, vectors));
    }

    /** The closest answer that has not expired, of those whose request was accepted at {@code notBefore} or later. */
    public Optional<Answer> similar(
            Owner owner, String scope, float[] question, double minSimilarity, Instant notBefore) throws SQLException {
        return database.read(sql -> answers.closest(sql, owner, scope, question, minSimilarity, notBefore));
    }

    /** Of two answers to one question, that of the later request stays. */
    public void keep(Source source, String scope, String question, float[] vector, Answer answer, Instant expiresAt)
            throws SQLException {
        writeUnlessForgotten(source, sql -> answers.add(sql, source, scope, question, vector, answer, expiresAt));
    }

    /** Deletes a user's facts and answers, counts them, and drops later writes of requests accepted up to {@code now}. */
    public long forgetUser(@Nullable String tenant, String user, Instant now) throws SQLException {
        return forget(keys.owner(new Owner(tenant, user)), now);
    }

    /** As {@link #forgetUser}, for what came from one session. */
    public long forgetSession(@Nullable String tenant, String session, Instant now) throws SQLException {
        return forget(keys.session(tenant, session), now);
    }

    @Override
    public void close() {
        database.close();
    }

    private long forget(byte[] key, Instant now) throws SQLException {
        return database.write(sql -> {
            Tombstones.raise(sql, key, now);
            long deleted = Facts.delete(sql, key) + Answers.delete(sql, key);
            sweep(sql);
            return deleted;
        });
    }

    private void writeUnlessForgotten(Source source, Write write) throws SQLException {
        database.write(sql -> {
            if (Tombstones.admit(sql, keys.owner(source.owner()), keys.session(source), source.at())) {
                write.run(sql);
            }
            return sweep(sql);
        });
    }

    /** Comes last in a transaction and skips locked rows, so that it takes part in no deadlock. */
    private static long sweep(Sql sql) throws SQLException {
        return Answers.sweep(sql) + Tombstones.sweep(sql);
    }

    private interface Write {
        void run(Sql sql) throws SQLException;
    }
}
