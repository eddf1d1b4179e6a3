package dev.weir.ledger;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition that is put together from those of its parts that are given. Values are always bound, never spliced in. */
record Where(String sql, List<Object> values) {
    static final Where ANY = new Where("TRUE", List.of());

    /** Left out if {@code value} is null. */
    Where and(String condition, @Nullable Object value) {
        return value == null ? this : and(new Where(condition, List.of(value)));
    }

    Where and(Where other) {
        return join(" AND ", other);
    }

    Where or(Where other) {
        return join(" OR ", other);
    }

    private Where join(String operator, Where other) {
        return new Where(
                "(" + sql + operator + other.sql + ")",
                Stream.concat(values.stream(), other.values.stream()).toList());
    }
}
