package dev.weir.policy.config.load;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers with units. Each parser is empty for text that is not such a quantity. */
public final class Quantities {
    private static final Pattern TERM = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,6})?) ?([a-zA-Z]*) ?");
    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES =
            Map.of("", 1L, "b", 1L, "kb", 1_000L, "kib", 1L << 10, "mb", 1_000_000L, "mib", 1L << 20);

    private Quantities() {}

    /** Such as {@code 500ms}, {@code 1.5s} or {@code 1h30m}. */
    public static Optional<Duration> duration(String text) {
        return total(text, MILLISECONDS).map(Duration::ofMillis);
    }

    /** Such as {@code 4MiB}, {@code 500kB} or {@code 65536}. */
    static Optional<Long> bytes(String text) {
        return total(text.toLowerCase(Locale.ROOT), BYTES);
    }

    static Optional<BigDecimal> number(String text) {
        return text.matches("[-+]?(\\d[\\d_]{0,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?")
                ? Optional.of(new BigDecimal(text.replace("_", "")))
                : Optional.empty();
    }

    private static Optional<Long> total(String text, Map<String, Long> units) {
        BigDecimal total = BigDecimal.ZERO;
        Matcher term = TERM.matcher(text);
        int position = 0;
        do {
            Long unit = term.region(position, text.length()).lookingAt() ? units.get(term.group(2)) : null;
            if (unit == null) {
                return Optional.empty();
            }
            total = total.add(new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(unit)));
            position = term.end();
        } while (position < text.length());
        return Optional.of(total.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
    }
}
