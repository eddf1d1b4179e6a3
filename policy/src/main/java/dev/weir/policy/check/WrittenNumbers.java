package dev.weir.policy.check;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers as people write them. Where conventions disagree, as on 1,234, every reading counts. */
final class WrittenNumbers {
    private static final int LONGEST = 1000;
    private static final String SPACE = "[ \\x{A0}\\x{202F}\\x{2009}]";
    private static final Pattern RUN =
            Pattern.compile("[\\[\\]]|(?:(?<![\\w.])\\.)?\\d++(?:[.,'’]\\d++)*+(?:[eE][-+]?\\d{1,4}(?!\\w))?");
    private static final Pattern SPACED =
            Pattern.compile("(?<![\\d.,])\\d{1,3}(?:" + SPACE + "\\d{3}(?!\\d))++(?:[.,]\\d++)?");
    private static final Pattern POINT_DECIMAL = Pattern.compile(
            "(?:\\d*+|[1-9]\\d{0,2}(?:[,'’]\\d{2,3}(?=[,'’]))*+[,'’]\\d{3})(?:\\.\\d++)?(?:[eE][-+]?\\d++)?");
    private static final Pattern COMMA_DECIMAL = Pattern.compile("(?:\\d++|[1-9]\\d{0,2}(?:[.'’]\\d{3})++)(?:,\\d++)?");
    private static final Pattern MINUS_BEFORE = Pattern.compile("(?<!\\d)[-−–(] ?(?:\\p{Sc}|[A-Z]{3})? ?\\z");
    private static final Pattern MINUS_AFTER = Pattern.compile("[-−](?!\\w)| ?CR\\b");
    private static final Pattern NOT_DIGIT_OR_COMMA = Pattern.compile("[^\\d,]");
    private static final Pattern POINT_GROUPING = Pattern.compile("[,'’]");
    private static final int LONGEST_SIGN = 7;

    private WrittenNumbers() {}

    static void collect(String text, Set<BigDecimal> numbers) {
        boolean inList = false;
        for (Matcher run = RUN.matcher(text); run.find(); ) {
            String written = run.group();
            if (written.equals("[") || written.equals("]")) {
                inList = written.equals("[");
                continue;
            }
            List<BigDecimal> readings = readings(written);
            if (readings.isEmpty() || inList) {
                List<BigDecimal> parts = parts(written);
                numbers.addAll(parts);
                readings.addAll(parts.subList(0, Math.min(1, parts.size())));
            }
            add(readings, isNegative(text, run), numbers);
        }
        for (Matcher run = SPACED.matcher(text); run.find(); ) {
            add(readings(run.group().replaceAll(SPACE, "")), isNegative(text, run), numbers);
        }
    }

    /** A dash or a bracket may be a sign or mere punctuation, so it adds a reading and takes none away. */
    private static void add(List<BigDecimal> readings, boolean negative, Set<BigDecimal> numbers) {
        numbers.addAll(readings);
        if (negative) {
            readings.forEach(reading -> numbers.add(reading.negate()));
        }
    }

    private static List<BigDecimal> readings(String written) {
        List<BigDecimal> readings = new ArrayList<>(2);
        if (written.length() > LONGEST) {
            return readings;
        }
        if (POINT_DECIMAL.matcher(written).matches()) {
            readings.add(new BigDecimal(POINT_GROUPING.matcher(written).replaceAll("")));
        }
        if (COMMA_DECIMAL.matcher(written).matches()) {
            readings.add(new BigDecimal(
                    NOT_DIGIT_OR_COMMA.matcher(written).replaceAll("").replace(',', '.')));
        }
        return readings;
    }

    /** The members of a list such as 1,2.5,3 or of a date such as 4.1.2027. */
    private static List<BigDecimal> parts(String written) {
        return Arrays.stream(written.split(written.contains(",") ? "," : "[.'’]", -1))
                .filter(part -> !part.isEmpty())
                .flatMap(part -> readings(part).stream().limit(1))
                .toList();
    }

    private static boolean isNegative(String text, Matcher run) {
        return MINUS_BEFORE
                        .matcher(text)
                        .useTransparentBounds(true)
                        .region(Math.max(0, run.start() - LONGEST_SIGN), run.start())
                        .find()
                || MINUS_AFTER.matcher(text).region(run.end(), text.length()).lookingAt();
    }
}
