package dev.weir.policy.config.load;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** A YAML value with its aliases, merge keys and variables resolved. */
sealed interface Yaml {
    Place place();

    /**
     * A single value.
     *
     * @param plain whether it is unquoted, and so may be a number, a boolean or null
     * @param fromEnvironment whether it holds a variable's value, which no message may quote
     */
    record Scalar(Place place, String text, boolean plain, boolean fromEnvironment) implements Yaml {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

        boolean isNull() {
            return fromEnvironment ? text.isEmpty() : plain && NULLS.contains(text);
        }
    }

    record Sequence(Place place, List<Yaml> items) implements Yaml {}

    record Mapping(Place place, Map<String, Entry> entries) implements Yaml {}

    /** A value and the place of its key. */
    record Entry(Place place, Yaml value) {}

    /** Stands in for a value whose mistake is already reported. */
    record Broken(Place place) implements Yaml {}
}
