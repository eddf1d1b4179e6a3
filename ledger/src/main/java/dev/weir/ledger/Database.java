package dev.weir.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.model.Labelled;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.sqlite.SQLiteConfig;

/** One connection to the ledger's database. Its SQL is that which SQLite and PostgreSQL share. Thread-safe. */
final class Database implements AutoCloseable {
    private static final List<String> MIGRATIONS = List.of("1-core.sql");
    private static final int BUSY_MS = 30_000;

    private final Connection connection;

    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Several processes may open one file. A commit that a power cut undoes is read from the topics again. */
    Database(Path file) {
        var settings = new SQLiteConfig();
        settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
        settings.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
        settings.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        settings.setBusyTimeout(BUSY_MS);
        settings.setCacheSize(-16 << 10);
        settings.setGetGeneratedKeys(false);
        try {
            this.connection = settings.createConnection("jdbc:sqlite:" + file.toUri());
        } catch (SQLException e) {
            throw new LedgerException(e);
        }
    }

    void migrate() {
        update("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)");
        if (!applied().equals(MIGRATIONS)) {
            inTransaction(() -> {
                List<String> applied = applied();
                if (!MIGRATIONS.containsAll(applied)) {
                    throw new LedgerException(new SQLException("a newer release of Weir wrote it"));
                }
                MIGRATIONS.stream().filter(name -> !applied.contains(name)).forEach(this::apply);
            });
        }
    }

    /** No other process writes meanwhile. */
    synchronized void inTransaction(Runnable work) {
        try {
            connection.setAutoCommit(false);
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                connection.rollback();
                throw e;
            } finally {
                connection.setAutoCommit(true);
            }
        } catch (SQLException e) {
            throw new LedgerException(e);
        }
    }

    synchronized <T> List<T> query(String sql, List<?> values, Reader<T> reader) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            List<T> rows = new ArrayList<>();
            try (ResultSet row = statement.executeQuery()) {
                while (row.next()) {
                    rows.add(reader.read(row));
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new LedgerException(e);
        }
    }

    void update(String sql, Object... values) {
        updateEach(sql, List.of(List.of(values)));
    }

    synchronized void updateEach(String sql, Collection<? extends List<?>> rows) {
        if (rows.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (List<?> row : rows) {
                bind(statement, row);
                statement.addBatch();
            }
            statement.executeBatch();
        } catch (SQLException e) {
            throw new LedgerException(e);
        }
    }

    @Override
    public synchronized void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new LedgerException(e);
        }
    }

    private List<String> applied() {
        return query("SELECT name FROM migrations ORDER BY name", List.of(), row -> row.getString(1));
    }

    private void apply(String name) {
        try (InputStream script = requireNonNull(Database.class.getResourceAsStream(name));
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(new String(script.readAllBytes(), UTF_8));
        } catch (IOException | SQLException e) {
            throw new LedgerException(e);
        }
        update("INSERT INTO migrations VALUES (?)", name);
    }

    private static void bind(PreparedStatement statement, List<?> values) throws SQLException {
        for (int index = 0; index < values.size(); index++) {
            Object value = values.get(index);
            statement.setObject(
                    index + 1,
                    value instanceof Labelled constant
                            ? constant.label()
                            : value instanceof Instant time ? (Object) time.toEpochMilli() : value);
        }
    }
}
