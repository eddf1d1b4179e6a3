package dev.weir.connectors.provider;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads spans of time as providers write them. Each result is in milliseconds, and is 0 for what cannot be read. */
final class Durations {
    /** No provider's window is longer, and the bound keeps arithmetic on a nonsensical wait from overflowing. */
    private static final long LONGEST_MS = Duration.ofDays(31).toMillis();
    /** Any number of seconds above this is taken for an instant since the epoch; likewise for milliseconds. */
    private static final double EPOCH_SECONDS = 1e9;

    private static final double EPOCH_MILLIS = 1e12;

    private Durations() {}

    static long ofMillis(double millis) {
        return millis > 0 ? Math.max(1, Math.min(LONGEST_MS, Math.round(millis))) : 0;
    }

    /** The span at the start of a text: {@code 174ms}, {@code 2m59.5s} or {@code 1 minute and 30 seconds}. */
    static long spelled(String text) {
        double millis = 0;
        int at = 0;
        for (int end = Numbers.end(text, at); end > at; end = Numbers.end(text, at)) {
            int unitStart = skip(text, end, " ");
            int unitEnd = unitStart;
            while (unitEnd < text.length() && Character.isLetter(text.charAt(unitEnd))) {
                unitEnd++;
            }
            long unit = millisIn(text.substring(unitStart, unitEnd));
            if (unit == 0) {
                break;
            }
            millis += unit * Double.parseDouble(text.substring(at, end));
            at = skip(text, skip(text, skip(text, unitEnd, ","), " "), "and ");
        }
        return ofMillis(millis);
    }

    /** The time until a moment that is given as seconds from now, a spelled span, an epoch time or a date. */
    static long until(@Nullable String moment, LongSupplier nowMillis) {
        if (moment == null || moment.isEmpty()) {
            return 0;
        }
        double number = Numbers.decimal(moment);
        if (number > EPOCH_SECONDS) {
            return ofMillis((number > EPOCH_MILLIS ? number : number * 1000) - (double) nowMillis.getAsLong());
        }
        if (number != Numbers.ABSENT) {
            return ofMillis(number * 1000);
        }
        if (moment.indexOf(':') < 0) {
            return spelled(moment);
        }
        return date(moment)
                .map(then -> ofMillis((double) then - (double) nowMillis.getAsLong()))
                .orElse(0L);
    }

    /** The epoch milliseconds of an HTTP or RFC 3339 date. */
    static Optional<Long> date(String text) {
        try {
            var format =
                    text.contains(" ") ? DateTimeFormatter.RFC_1123_DATE_TIME : DateTimeFormatter.ISO_OFFSET_DATE_TIME;
            return Optional.of(OffsetDateTime.parse(text, format).toInstant().toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    private static long millisIn(String unit) {
        return switch (unit) {
            case "ms", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> 0;
        };
    }

    private static int skip(String text, int at, String filler) {
        return text.startsWith(filler, at) ? at + filler.length() : at;
    }
}
