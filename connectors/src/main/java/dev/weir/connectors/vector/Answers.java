package dev.weir.connectors.vector;

import dev.weir.connectors.vector.Vectors.Answer;
import dev.weir.connectors.vector.Vectors.Owner;
import dev.weir.connectors.vector.Vectors.Source;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** The table of answers. The scan is exact: an approximate index would filter by owner only after it had searched. */
record Answers(Keys keys) {
    private static final int SEARCHED = 5_000;

    Optional<Answer> closest(
            Sql sql, Owner owner, String scope, float[] question, double minSimilarity, Instant notBefore)
            throws SQLException {
        return sql
                .query(
                        """
                select stage, model, answer from (
                    select stage, model, answer, embedding <=> (select ?::real[]::vector) as distance
                    from (select * from weir_answers where shelf = ? and at >= ? order by at desc limit ?) as newest
                    where expires_at > now() order by distance, at desc limit 1) as best
                where distance <= ?
                """,
                        row -> new Answer(Sql.text(row, "stage"), Sql.text(row, "model"), Sql.text(row, "answer")),
                        question,
                        keys.shelf(owner, scope, question),
                        notBefore,
                        SEARCHED,
                        Sql.maxDistance(minSimilarity))
                .stream()
                .findFirst();
    }

    void add(Sql sql, Source source, String scope, String question, float[] vector, Answer answer, Instant expiresAt)
            throws SQLException {
        sql.update(
                """
                insert into weir_answers as old
                    (pipeline, shelf, question, owner, session, at, expires_at, embedding, stage, model, answer)
                values (?, ?, ?, ?, ?, ?, ?, ?::real[]::vector, ?, ?, ?)
                on conflict (shelf, question) do update
                set session = excluded.session, at = excluded.at, expires_at = excluded.expires_at,
                    embedding = excluded.embedding, stage = excluded.stage, model = excluded.model,
                    answer = excluded.answer
                where excluded.at > old.at
                """,
                keys.pipeline(),
                keys.shelf(source.owner(), scope, vector),
                Keys.digest(question),
                keys.owner(source.owner()),
                keys.session(source),
                source.at(),
                expiresAt,
                vector,
                answer.stage(),
                answer.model(),
                answer.text());
    }

    /** {@code key} is an owner's or a session's. */
    static long delete(Sql sql, byte[] key) throws SQLException {
        return sql.update("delete from weir_answers where owner = ? or session = ?", key, key);
    }

    static long sweep(Sql sql) throws SQLException {
        return sql.update("""
                delete from weir_answers where ctid = any (array(
                    select ctid from weir_answers where expires_at <= now()
                    order by expires_at limit 16 for update skip locked))
                """);
    }
}
