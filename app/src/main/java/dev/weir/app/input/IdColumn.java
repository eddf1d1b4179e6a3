package dev.weir.app.input;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The field or column that {@code --id-column} names. */
final class IdColumn {
    private IdColumn() {}

    /** The name as it is given, or else the only one that differs from it in letter case. */
    static Optional<String> among(Collection<String> names, String wanted) {
        if (names.contains(wanted)) {
            return Optional.of(wanted);
        }
        List<String> alike =
                names.stream().filter(wanted.strip()::equalsIgnoreCase).toList();
        return alike.size() == 1 ? Optional.of(alike.getFirst()) : Optional.empty();
    }

    static String unusable(String name) {
        return "the id \"" + name + "\" is missing, empty, or neither text nor a number";
    }
}
