package dev.weir.policy.machine;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An actor's own ordered map, for what is too large or too many to rewrite with its state. */
public interface Rows {
    <T extends Stored> @Nullable T find(String name, Class<T> type);

    default <T extends Stored> T get(String name, Class<T> type) {
        return requireNonNull(find(name, type), name);
    }

    void put(String name, Stored value);

    void delete(String name);

    /**
     * The first rows whose names start with {@code prefix} and are not before {@code prefix + from}. Deleted rows slow
     * a scan down, so a queue passes its head as {@code from}.
     */
    <T extends Stored> List<Row<T>> scan(String prefix, String from, int limit, Class<T> type);

    /** A scan runs on over deleted rows until it meets a live one, even past its end. This puts one there for good. */
    void fence(String prefix);

    record Row<T>(String name, T value) {}

    /** A number that is not negative, as text that sorts in numeric order. */
    static String ordered(long number) {
        return HexFormat.of().toHexDigits(number);
    }
}
