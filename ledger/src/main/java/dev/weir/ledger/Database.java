package dev.weir.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.weir.model.Labelled;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ledger's database. It connects and migrates at its first use, so an outage only fails that use. Thread-safe. */
final class Database implements AutoCloseable {
    private static final List<String> MIGRATIONS = List.of("1-core.sql");

    private final Site.Engine engine;
    private final String pipeline;
    private final HikariDataSource pool;
    private final ThreadLocal<@Nullable Connection> transaction;
    private volatile boolean migrated;

    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    /** {@code pipeline} tells the pipeline from every other. */
    Database(Site.Engine engine, String pipeline) {
        var settings = new HikariConfig();
        settings.setPoolName("weir-ledger");
        settings.setMaximumPoolSize(6);
        settings.setMinimumIdle(0);
        settings.setInitializationFailTimeout(-1);
        engine.configure(settings);
        this.engine = engine;
        this.pipeline = pipeline;
        this.pool = new HikariDataSource(settings);
        this.transaction = new ThreadLocal<>();
    }

    /** No other process writes meanwhile. */
    void inTransaction(Runnable work) {
        connected(connection -> transact(connection, work));
    }

    <T> List<T> query(String sql, List<?> values, Reader<T> reader) {
        return connected(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                bind(statement, values);
                List<T> rows = new ArrayList<>();
                try (ResultSet row = statement.executeQuery()) {
                    while (row.next()) {
                        rows.add(reader.read(row));
                    }
                }
                return rows;
            }
        });
    }

    void update(String sql, Object... values) {
        updateEach(sql, List.of(List.of(values)));
    }

    void updateEach(String sql, Collection<? extends List<?>> rows) {
        if (!rows.isEmpty()) {
            connected(connection -> {
                try (PreparedStatement statement = connection.prepareStatement(sql)) {
                    for (List<?> row : rows) {
                        bind(statement, row);
                        statement.addBatch();
                    }
                    return statement.executeBatch();
                }
            });
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private <T> T connected(Work<T> work) {
        try {
            Connection open = transaction.get();
            if (open != null) {
                return work.on(open);
            }
            try (Connection connection = pool.getConnection()) {
                if (!migrated) {
                    migrated = transact(connection, this::migrate);
                }
                return work.on(connection);
            }
        } catch (SQLException e) {
            throw new LedgerException(e);
        }
    }

    /** Returns true once it has committed. */
    private boolean transact(Connection connection, Runnable work) throws SQLException {
        connection.setAutoCommit(false);
        transaction.set(connection);
        try {
            engine.lock().forEach(this::execute);
            work.run();
            connection.setAutoCommit(true);
            return true;
        } finally {
            // The pool rolls back what was not committed.
            transaction.remove();
        }
    }

    private void migrate() {
        engine.prepare().forEach(this::execute);
        execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)");
        List<String> applied = query("SELECT name FROM migrations", List.of(), row -> row.getString(1));
        if (!MIGRATIONS.containsAll(applied)) {
            throw new LedgerException(new SQLException("a newer release of Weir wrote it"));
        }
        MIGRATIONS.stream().filter(name -> !applied.contains(name)).forEach(this::apply);
        update("INSERT INTO keeper VALUES (1, ?, '', 0) ON CONFLICT DO NOTHING", pipeline);
        if (query("SELECT 1 FROM keeper WHERE pipeline = ?", List.of(pipeline), row -> true)
                .isEmpty()) {
            throw new LedgerException(new SQLException(
                    "it is that of another Kafka cluster or topic prefix. Set ledger.schema to a new name"));
        }
    }

    private void apply(String name) {
        try (InputStream script = requireNonNull(Database.class.getResourceAsStream(name))) {
            String definitions = engine.translate(new String(script.readAllBytes(), UTF_8));
            connected(connection -> {
                try (Statement statement = connection.createStatement()) {
                    return statement.executeUpdate(definitions);
                }
            });
        } catch (IOException e) {
            throw new LedgerException(e);
        }
        update("INSERT INTO migrations VALUES (?)", name);
    }

    private void execute(String sql) {
        connected(connection -> {
            try (Statement statement = connection.createStatement()) {
                return statement.execute(sql);
            }
        });
    }

    private static void bind(PreparedStatement statement, List<?> values) throws SQLException {
        for (int index = 0; index < values.size(); index++) {
            Object value = values.get(index);
            if (value instanceof String text) {
                // PostgreSQL refuses this one character, and a batch that held it would never be written.
                statement.setString(index + 1, text.replace('\0', '\uFFFD'));
            } else if (value instanceof Instant time) {
                statement.setLong(index + 1, time.toEpochMilli());
            } else {
                // Testing a number for an interface would take longer than binding it.
                statement.setObject(index + 1, value instanceof Enum<?> ? ((Labelled) value).label() : value);
            }
        }
    }
}
