package dev.weir.policy.check;

import java.util.List;
import java.util.stream.Stream;

/** Keeps lists of errors short enough to store with an attempt and to show to a model. */
final class Errors {
    static final int MOST = 10;
    static final int LONGEST = 300;

    private Errors() {}

    static List<String> bounded(Stream<String> errors) {
        return errors.map(error -> shorten(error, LONGEST))
                .distinct()
                .limit(MOST)
                .toList();
    }

    /** Cuts the middle out, because an error starts with its place and ends with its cause. */
    static String shorten(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        int headEnd = length * 2 / 3;
        int tailStart = text.length() - (length - headEnd - 1);
        if (Character.isLowSurrogate(text.charAt(headEnd))) {
            headEnd--;
        }
        if (Character.isLowSurrogate(text.charAt(tailStart))) {
            tailStart++;
        }
        return text.substring(0, headEnd) + "…" + text.substring(tailStart);
    }
}
