package dev.weir.connectors.vector;

import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** Runs statements on one connection. A string is bound as JSON, since PostgreSQL's text holds no NUL or lone surrogate. */
record Sql(Connection connection) {
    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");
    /** Vectors are compared as floats, so even a vector's distance from itself may not be zero. */
    private static final double ROUNDING = 1e-6;

    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    static String text(ResultSet row, String column) throws SQLException {
        return new JsonText(row.getString(column)).unquoted();
    }

    static double maxDistance(double minSimilarity) {
        return 1 - minSimilarity + ROUNDING;
    }

    long update(String statement, Object... values) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            bind(prepared, values);
            return prepared.executeLargeUpdate();
        }
    }

    <T> List<T> query(String statement, Row<T> reader, Object... values) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            bind(prepared, values);
            try (ResultSet rows = prepared.executeQuery()) {
                var all = new ArrayList<T>();
                while (rows.next()) {
                    all.add(reader.read(rows));
                }
                return all;
            }
        }
    }

    boolean finds(String statement, Object... values) throws SQLException {
        return !query(statement, row -> true, values).isEmpty();
    }

    /** Holds the key until the transaction ends. */
    void lock(byte[] key) throws SQLException {
        finds("select pg_advisory_xact_lock(?)", ByteBuffer.wrap(key).getLong());
    }

    /** Keeps {@link #lock} from the key until the transaction ends. */
    void share(byte[] key) throws SQLException {
        finds("select pg_advisory_xact_lock_shared(?)", ByteBuffer.wrap(key).getLong());
    }

    private static void bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int at = 0; at < values.length; at++) {
            statement.setObject(at + 1, storable(values[at]));
        }
    }

    private static Object storable(Object value) {
        if (value instanceof Instant time) {
            Instant inRange = time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time.isAfter(LATEST) ? LATEST : time;
            return inRange.atOffset(ZoneOffset.UTC);
        }
        return value instanceof String ? Json.text(value) : value;
    }
}
