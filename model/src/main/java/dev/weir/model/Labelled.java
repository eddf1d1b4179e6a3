package dev.weir.model;

import java.util.Locale;

/** An enum whose constants users see, and write, in lower case. */
public interface Labelled {
    String name();

    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
