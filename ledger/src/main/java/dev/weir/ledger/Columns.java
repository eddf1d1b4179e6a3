package dev.weir.ledger;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads and writes the columns whose type SQL lacks. */
final class Columns {
    private static final int MONEY_SCALE = 9;

    private Columns() {}

    static Instant time(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }

    static @Nullable Long number(ResultSet row, String column) throws SQLException {
        return row.getObject(column) == null ? null : row.getLong(column);
    }

    static <E extends Enum<E>> E constant(ResultSet row, String column, Class<E> type) throws SQLException {
        return Enum.valueOf(type, row.getString(column).toUpperCase(Locale.ROOT));
    }

    static @Nullable Long money(@Nullable BigDecimal usd) {
        return usd == null ? null : usd.movePointRight(MONEY_SCALE).longValue();
    }

    static BigDecimal usd(long money) {
        BigDecimal usd = BigDecimal.valueOf(money, MONEY_SCALE).stripTrailingZeros();
        return usd.scale() < 0 ? usd.setScale(0) : usd;
    }

    static @Nullable BigDecimal usd(ResultSet row, String column) throws SQLException {
        Long money = number(row, column);
        return money == null ? null : usd(money);
    }
}
