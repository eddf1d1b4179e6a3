package dev.weir.app.eval;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as the reports show them. Whatever a model or a case wrote stays text. */
final class Plain {
    /** XML forbids most of these, and the others move a cursor or turn text around. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\u202A-\\u202E\\u2066-\\u2069\\uFFFE\\uFFFF&&[^\\n\\t]]");

    private Plain() {}

    static String line(String text) {
        return visible(text).replace('\n', ' ');
    }

    /** For the text or a quoted attribute of XML and HTML alike. */
    static String markup(String text) {
        return visible(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    static String usd(@Nullable BigDecimal amount) {
        return amount == null
                ? "unknown"
                : "$" + amount.round(new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    static String ms(long millis) {
        return String.format(Locale.ROOT, "%,d ms", millis);
    }

    private static String visible(String text) {
        return UNPRINTABLE
                .matcher(text.replace("\r\n", "\n"))
                .replaceAll(found -> String.format(
                        Locale.ROOT, "\\\\u%04x", (int) found.group().charAt(0)));
    }
}
