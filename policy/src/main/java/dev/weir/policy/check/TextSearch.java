package dev.weir.policy.check;

/** Substring search in linear time. {@link String#indexOf} alone is quadratic on repetitive text. */
final class TextSearch {
    private static final int SHORT_NEEDLE = 64;

    private TextSearch() {}

    static boolean contains(String text, String needle) {
        return indexOf(text, needle, 0) >= 0;
    }

    static int indexOf(String text, String needle, int from) {
        if (needle.length() <= SHORT_NEEDLE) {
            return text.indexOf(needle, from);
        }
        // Knuth, Morris and Pratt: borders[i] is how much of a match of i + 1 characters survives a mismatch.
        int[] borders = new int[needle.length()];
        for (int i = 1; i < needle.length(); i++) {
            borders[i] = extend(needle, borders, borders[i - 1], needle.charAt(i));
        }
        int matched = 0;
        for (int i = from; i < text.length(); i++) {
            matched = extend(needle, borders, matched, text.charAt(i));
            if (matched == needle.length()) {
                return i + 1 - matched;
            }
        }
        return -1;
    }

    private static int extend(String needle, int[] borders, int matched, char next) {
        int length = matched;
        while (length > 0 && needle.charAt(length) != next) {
            length = borders[length - 1];
        }
        return needle.charAt(length) == next ? length + 1 : 0;
    }
}
