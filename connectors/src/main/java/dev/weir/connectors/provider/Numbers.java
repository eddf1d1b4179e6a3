package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Reads numbers that a provider wrote, which may be absent, negative, huge or no numbers at all. */
final class Numbers {
    static final int ABSENT = -1;

    private Numbers() {}

    /** A plain decimal such as {@code 12} or {@code 0.5}, or {@link #ABSENT}. */
    static double decimal(@Nullable String text) {
        if (text == null || text.isEmpty() || end(text, 0) != text.length()) {
            return ABSENT;
        }
        return Double.parseDouble(text);
    }

    static long count(@Nullable String text) {
        return (long) decimal(text);
    }

    /** A count of tokens: 0 if absent, and small enough that sums cannot overflow. */
    static long tokens(JsonNode usage, String field) {
        return Math.max(0, Math.min(Integer.MAX_VALUE, count(usage.path(field).asText())));
    }

    /** Where the decimal that begins at {@code start} ends, or {@code start} if none begins there. */
    static int end(String text, int start) {
        int whole = endOfDigits(text, start);
        if (whole == start || !text.startsWith(".", whole)) {
            return whole;
        }
        int fraction = endOfDigits(text, whole + 1);
        return fraction == whole + 1 ? whole : fraction;
    }

    private static int endOfDigits(String text, int start) {
        int at = start;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
