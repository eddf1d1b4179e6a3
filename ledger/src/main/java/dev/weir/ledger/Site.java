package dev.weir.ledger;

import com.zaxxer.hikari.HikariConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** Where a ledger is kept, and what it keeps. */
public record Site(Engine engine, Duration retention, boolean keepsPayloads) {
    /** What SQLite and PostgreSQL do not share. */
    public sealed interface Engine {
        void configure(HikariConfig pool);

        /** Run first in each transaction that writes, so that no other process writes meanwhile. */
        List<String> lock();

        /** Run before the migrations. */
        List<String> prepare();

        String translate(String definitions);
    }

    /** Several processes may open one file. A commit that a power cut undoes is read from the topics again. */
    public record Sqlite(Path file) implements Engine {
        @Override
        public void configure(HikariConfig pool) {
            var settings = new SQLiteConfig();
            settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
            settings.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
            settings.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
            settings.setBusyTimeout(30_000);
            settings.setPageSize(16 << 10);
            settings.setCacheSize(-16 << 10);
            settings.setGetGeneratedKeys(false);
            var source = new SQLiteDataSource(settings);
            source.setUrl("jdbc:sqlite:" + file.toUri());
            pool.setDataSource(source);
            pool.setConnectionTimeout(30_000);
        }

        @Override
        public List<String> lock() {
            return List.of();
        }

        @Override
        public List<String> prepare() {
            return List.of();
        }

        @Override
        public String translate(String definitions) {
            return definitions.replaceAll(" ID([ ,])", " TEXT$1").replace(" CLUSTERED;", " WITHOUT ROWID;");
        }
    }

    /** {@code schema} is lower-case letters, digits and underscores. */
    public record Postgres(
            String url, @Nullable String username, @Nullable String password, String schema) implements Engine {
        @Override
        public void configure(HikariConfig pool) {
            pool.setJdbcUrl(url);
            pool.setUsername(username);
            pool.setPassword(password);
            pool.setConnectionTimeout(2_000);
            pool.setValidationTimeout(1_000);
            pool.addDataSourceProperty("connectTimeout", "2");
            pool.addDataSourceProperty("socketTimeout", "30");
            // A process that freezes in a transaction must not keep the others from writing.
            pool.setConnectionInitSql(
                    "SET search_path = \"" + schema + "\"; SET idle_in_transaction_session_timeout = '20s'");
        }

        @Override
        public List<String> lock() {
            return List.of("SELECT pg_advisory_xact_lock(hashtext('weir ledger " + schema + "'))");
        }

        /** A role that may not create a schema is refused even with IF NOT EXISTS. */
        @Override
        public List<String> prepare() {
            return List.of(
                    "DO $$ BEGIN IF current_schema() IS NULL THEN CREATE SCHEMA \"" + schema + "\"; END IF; END $$");
        }

        @Override
        public String translate(String definitions) {
            return definitions.replaceAll(" ID([ ,])", " TEXT COLLATE \"C\"$1").replace(" CLUSTERED;", ";");
        }

        @Override
        public String toString() {
            return "Postgres[" + schema + "]";
        }
    }
}
