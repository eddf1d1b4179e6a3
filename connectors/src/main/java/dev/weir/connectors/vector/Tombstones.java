package dev.weir.connectors.vector;

import java.sql.SQLException;
import java.time.Instant;

/**
 * Keeps a late write from bringing back what was forgotten.
 *
 * <p>A write shares the keys of its owner and session, and a forget locks one. So either the write commits first and is
 * deleted, or it sees the tombstone.
 */
final class Tombstones {
    private Tombstones() {}

    static void raise(Sql sql, byte[] key, Instant at) throws SQLException {
        sql.lock(key);
        sql.update("""
                insert into weir_forgotten as old (key, at) values (?, ?)
                on conflict (key) do update set at = greatest(old.at, excluded.at)
                """, key, at);
    }

    /** A write that is so late that its tombstone may have been swept is refused too. */
    static boolean admit(Sql sql, byte[] owner, byte[] session, Instant at) throws SQLException {
        sql.share(owner);
        sql.share(session);
        return sql.finds("""
                select where ? > now() - interval '30 days'
                and not exists (select from weir_forgotten where key in (?, ?) and at >= ?)
                """, at, owner, session, at);
    }

    static long sweep(Sql sql) throws SQLException {
        return sql.update("""
                delete from weir_forgotten where ctid = any (array(
                    select ctid from weir_forgotten where at < now() - interval '31 days'
                    order by at limit 16 for update skip locked))
                """);
    }
}
