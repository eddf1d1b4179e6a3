package dev.weir.policy.config;

import dev.weir.model.Labelled;
import dev.weir.policy.check.Expression;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic of the user's, and how each of its records becomes a request.
 *
 * @param when which records do; null for all
 * @param fields how each field of the request is worked out. Without one for {@code input}, it is the record's value
 */
public record Source(
        String name,
        String topic,
        String task,
        Start start,
        Format format,
        @Nullable Expression when,
        Map<String, Expression> fields) {
    public static final String KEY = "key";
    public static final String VALUE = "value";
    public static final String HEADERS = "headers";

    public enum Start implements Labelled {
        EARLIEST,
        LATEST
    }

    public enum Format implements Labelled {
        /** Avro if it has a registry's frame, else JSON if it is that, else text. */
        AUTO,
        JSON,
        TEXT
    }

    public boolean reads(String variable) {
        return Stream.concat(Stream.ofNullable(when), fields.values().stream())
                .anyMatch(expression -> expression.mentions(variable));
    }
}
