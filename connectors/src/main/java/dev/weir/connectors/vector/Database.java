package dev.weir.connectors.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.policy.config.VectorSettings;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A small pool of connections, in which no wait is long and no error holds the password. */
final class Database implements AutoCloseable {
    private static final int CONNECTIONS = 8;
    private static final String UNDEFINED_TABLE = "42P01";
    /** The driver would log a URL of another form, with any password in it. */
    private static final Pattern URL = Pattern.compile("jdbc:postgresql:(//[^/?@]*/)?[^/?]*(\\?.*)?");

    private static final Pattern PASSWORD_IN_URL = Pattern.compile("[?&](?:ssl)?password=([^&]+)");

    interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    private final HikariDataSource pool = new HikariDataSource();
    private final boolean wellFormed;
    private volatile boolean migrated;

    Database(VectorSettings settings) {
        wellFormed = URL.matcher(settings.url()).matches() && hasDriver(settings.url());
        pool.setPoolName("weir-vectors");
        pool.setJdbcUrl(settings.url());
        pool.setUsername(settings.username());
        pool.setPassword(settings.password());
        pool.setMaximumPoolSize(CONNECTIONS);
        pool.setMinimumIdle(0);
        pool.setInitializationFailTimeout(-1);
        pool.setConnectionTimeout(2_000);
        pool.setValidationTimeout(1_000);
        // A statement that follows a lock must see what the lock's last holder wrote.
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        // The second frees the locks of an instance that froze. Compiling would take longer than any of these queries.
        pool.setConnectionInitSql(
                "set statement_timeout = '3s'; set idle_in_transaction_session_timeout = '10s'; set jit = off");
        pool.addDataSourceProperty("connectTimeout", "2");
        // A frozen server enforces no timeout of its own.
        pool.addDataSourceProperty("socketTimeout", "4");
        // The detail may quote a row.
        pool.addDataSourceProperty("logServerErrorDetail", "false");
        pool.addDataSourceProperty("ApplicationName", "weir");
    }

    <T> T read(Work<T> work) throws SQLException {
        if (!wellFormed) {
            throw new SQLException("the vector database's url is not of the form jdbc:postgresql://host:port/database");
        }
        try (Connection connection = pool.getConnection()) {
            var sql = new Sql(connection);
            if (!migrated) {
                inTransaction(sql, Schema::migrate);
                migrated = true;
            }
            return work.run(sql);
        } catch (SQLException e) {
            if (UNDEFINED_TABLE.equals(e.getSQLState())) {
                // The database was replaced by an empty one.
                migrated = false;
            }
            throw withoutPassword(e);
        }
    }

    <T> T write(Work<T> work) throws SQLException {
        return read(sql -> inTransaction(sql, work));
    }

    @Override
    public void close() {
        pool.close();
    }

    /** After a failure, the pool rolls back as it takes the connection in. */
    private static <T> T inTransaction(Sql sql, Work<T> work) throws SQLException {
        sql.connection().setAutoCommit(false);
        T result = work.run(sql);
        sql.connection().commit();
        sql.connection().setAutoCommit(true);
        return result;
    }

    /** The cause is told but not chained, as a log would print it unmasked. */
    private SQLException withoutPassword(SQLException e) {
        String message = e.getMessage()
                + (e.getCause() == null ? "" : ": " + e.getCause().getMessage());
        for (String password : passwords()) {
            message = message.replace(password, "[redacted]");
        }
        return new SQLException(message, e.getSQLState());
    }

    private List<String> passwords() {
        Stream<String> inUrl = PASSWORD_IN_URL
                .matcher(pool.getJdbcUrl())
                .results()
                .map(match -> match.group(1))
                .flatMap(encoded -> Stream.of(encoded, URLDecoder.decode(encoded, UTF_8)));
        return Stream.concat(Stream.ofNullable(pool.getPassword()), inUrl)
                .filter(each -> !each.isEmpty())
                .toList();
    }

    private static boolean hasDriver(String url) {
        try {
            return DriverManager.getDriver(url).acceptsURL(url);
        } catch (SQLException refused) {
            return false;
        }
    }
}
