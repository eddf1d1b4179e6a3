package dev.weir.simulator;

import org.jspecify.annotations.Nullable;

/** The simulator's tokenizer: four characters make a token. */
final class Tokens {
    private static final int CHARS = 4;

    private Tokens() {}

    static long in(long chars) {
        return (chars + CHARS - 1) / CHARS;
    }

    /** As much of the text as fits the cap. */
    static String cut(String text, @Nullable Integer cap) {
        return cap == null || in(text.length()) <= cap ? text : text.substring(0, Math.max(0, cap) * CHARS);
    }
}
