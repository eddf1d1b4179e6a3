package dev.weir.connectors.vector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.sql.Statement;

/** Brings the tables up to date. The resource {@code schema-N.sql} leads from the version before it to version N. */
final class Schema {
    private static final int VERSION = 1;

    private Schema() {}

    /** Runs in a transaction, and returns the version that it found. With nothing to do, it needs no right to create. */
    static int migrate(Sql sql) throws SQLException {
        sql.lock(Keys.digest("schema"));
        if (!sql.finds("select from pg_extension where extname = 'vector'")) {
            createExtension(sql);
        }
        boolean begun =
                sql.finds("select from pg_class where relname = 'weir_vector_versions' and pg_table_is_visible(oid)");
        int found = begun ? version(sql) : 0;
        if (found > VERSION) {
            throw new SQLException(
                    "the vector tables have version " + found + ", and this release knows only " + VERSION);
        }
        for (int next = found + 1; next <= VERSION; next++) {
            try (Statement statement = sql.connection().createStatement()) {
                statement.execute(script(next));
            }
            sql.update("insert into weir_vector_versions (version) values (?)", next);
        }
        return found;
    }

    static int version(Sql sql) throws SQLException {
        return sql.query("select max(version) from weir_vector_versions", row -> row.getInt(1))
                .getFirst();
    }

    private static void createExtension(Sql sql) throws SQLException {
        if (!sql.finds("select from pg_available_extensions where name = 'vector'")) {
            throw new SQLException("pgvector is not installed on the PostgreSQL server");
        }
        try {
            sql.update("create extension if not exists vector");
        } catch (SQLException e) {
            throw new SQLException(
                    "pgvector is not enabled in this database; have a superuser run CREATE EXTENSION vector",
                    e.getSQLState(),
                    e);
        }
    }

    private static String script(int version) {
        try (InputStream in = requireNonNull(Schema.class.getResourceAsStream("schema-" + version + ".sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
