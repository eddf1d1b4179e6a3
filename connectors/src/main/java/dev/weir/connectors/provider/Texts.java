package dev.weir.connectors.provider;

import java.util.List;

/** Joins pieces of text. */
final class Texts {
    private Texts() {}

    /** Unlike {@link String#join}, it does not copy a lone piece, which is the usual case. */
    static String join(List<String> pieces, String separator) {
        return pieces.size() == 1 ? pieces.getFirst() : String.join(separator, pieces);
    }
}
