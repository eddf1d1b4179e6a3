package dev.weir.connectors.vector;

import dev.weir.connectors.vector.Diversity.Candidate;
import dev.weir.connectors.vector.Vectors.Owner;
import dev.weir.connectors.vector.Vectors.Source;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The table of facts. An owner has so few that an exact scan needs no index of vectors. */
record Facts(Keys keys) {
    private static final int KEPT = 1_000;

    /** The closest first, and of equals the newer. */
    List<Candidate> closest(Sql sql, Owner owner, float[] question, double minSimilarity, int count)
            throws SQLException {
        // The inner limit keeps the planner from comparing vectors of another length before it has filtered them out.
        return sql.query(
                """
                select fact, distance, embedding::real[] as vector from (
                    select *, embedding <=> (select ?::real[]::vector) as distance
                    from (select * from weir_facts where owner = ? and space = ? order by at desc limit ?) as own
                    order by distance, at desc, digest limit ?) as best
                where distance <= ? order by distance, at desc, digest
                """,
                Facts::candidate,
                question,
                keys.owner(owner),
                keys.space(question),
                KEPT,
                count,
                Sql.maxDistance(minSimilarity));
    }

    void add(Sql sql, Source source, List<String> facts, List<float[]> vectors) throws SQLException {
        byte[] owner = keys.owner(source.owner());
        // Two writers at once could each trim to the bound and together pass it.
        sql.lock(Keys.digest("facts", owner));
        for (int at = 0; at < facts.size(); at++) {
            sql.update(
                    """
                    insert into weir_facts as old (pipeline, owner, digest, session, space, at, embedding, fact)
                    values (?, ?, ?, ?, ?, ?, ?::real[]::vector, ?)
                    on conflict (owner, digest) do update
                    set session = excluded.session, space = excluded.space, at = excluded.at,
                        embedding = excluded.embedding
                    where excluded.at >= old.at
                    """,
                    keys.pipeline(),
                    owner,
                    Keys.digest(facts.get(at)),
                    keys.session(source),
                    keys.space(vectors.get(at)),
                    source.at(),
                    vectors.get(at),
                    facts.get(at));
        }
        sql.update("""
                delete from weir_facts where owner = ? and digest = any (array(
                    select digest from weir_facts where owner = ? order by at desc, digest offset ?))
                """, owner, owner, KEPT);
    }

    /** {@code key} is an owner's or a session's. */
    static long delete(Sql sql, byte[] key) throws SQLException {
        return sql.update("delete from weir_facts where owner = ? or session = ?", key, key);
    }

    private static Candidate candidate(ResultSet row) throws SQLException {
        Float[] boxed = (Float[]) row.getArray("vector").getArray();
        float[] vector = new float[boxed.length];
        for (int at = 0; at < vector.length; at++) {
            vector[at] = boxed[at];
        }
        return new Candidate(Sql.text(row, "fact"), vector, 1 - row.getDouble("distance"));
    }
}
