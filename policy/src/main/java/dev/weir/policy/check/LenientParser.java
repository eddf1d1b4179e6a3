package dev.weir.policy.check;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses one value from a place in a text. Beyond JSON it takes only what has a single meaning: comments, trailing
 * commas, bare keys, other quotation marks, Python's literals, raw line breaks, and a key repeated with the same value.
 */
final class LenientParser {
    static final Set<String> NOT_VALUES = Set.of("NaN", "nan", "Infinity", "-Infinity", "inf", "-inf", "undefined");

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int LONGEST_NUMBER = 1000;
    private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d{1,9})?");
    private static final Pattern ELISION = Pattern.compile(
            "(?i)\\.\\.\\.|…|\\b(?:omitted|truncated|elided|brevity|etc|and so on|rest of|remaining \\w+s"
                    + "|more (?:items|entries|rows|lines|fields|here)|\\d{1,9} more)\\b");
    private static final String OPENING_QUOTES = "\"'“‘";
    private static final String CLOSING_QUOTES = "\"'”’";
    private static final String ESCAPES = "\"'\\/bfnrt";
    private static final String ESCAPED = "\"'\\/\b\f\n\r\t";

    private final String text;
    private final int maxDepth;
    private int position;
    private boolean sawMember;

    LenientParser(String text, int start, int maxDepth) {
        this.text = text;
        this.position = start;
        this.maxDepth = maxDepth;
    }

    /** A tree that is good for comparing and writing out. Its numbers are opaque, so that they keep their digits. */
    JsonNode parse() throws Unreadable {
        return value(1);
    }

    /** Just past the value, or where parsing failed. */
    int position() {
        return position;
    }

    /** Whether a quoted key or a whole member was read, which sets data apart from brackets in prose. */
    boolean sawMember() {
        return sawMember;
    }

    private JsonNode value(int depth) throws Unreadable {
        char first = peek();
        if (first != '{' && first != '[') {
            return OPENING_QUOTES.indexOf(first) >= 0 ? NODES.textNode(string()) : literal();
        }
        if (depth > maxDepth) {
            throw new Unreadable(Unreadable.Kind.TOO_DEEP, "The JSON is nested more than " + maxDepth + " deep.");
        }
        position++;
        return first == '{' ? object(depth) : array(depth);
    }

    private JsonNode object(int depth) throws Unreadable {
        ObjectNode object = NODES.objectNode();
        while (!take('}')) {
            String key = key();
            if (!take(':')) {
                throw expected("a colon after the key");
            }
            sawMember |= "{[\"'".indexOf(peek()) >= 0;
            JsonNode value = value(depth + 1);
            sawMember = true;
            JsonNode earlier = object.putIfAbsent(key, value);
            if (earlier != null && !earlier.equals(value)) {
                throw Unreadable.repeatedKey(key);
            }
            separator('}');
        }
        return object;
    }

    private JsonNode array(int depth) throws Unreadable {
        ArrayNode array = NODES.arrayNode();
        while (!take(']')) {
            array.add(value(depth + 1));
            separator(']');
        }
        return array;
    }

    private void separator(char closer) throws Unreadable {
        if (!take(',') && peek() != closer) {
            throw expected("a comma or " + closer);
        }
    }

    private String key() throws Unreadable {
        if (OPENING_QUOTES.indexOf(peek()) >= 0) {
            String key = string();
            sawMember |= peek() == ':';
            return key;
        }
        String key = word();
        if (key.isEmpty()) {
            throw expected("a key in double quotes");
        }
        return key;
    }

    private JsonNode literal() throws Unreadable {
        int start = position;
        String word = word();
        if (word.length() <= LONGEST_NUMBER && NUMBER.matcher(word).matches()) {
            return NODES.pojoNode(new NumberLiteral(word));
        }
        return switch (word) {
            case "true", "True" -> NODES.booleanNode(true);
            case "false", "False" -> NODES.booleanNode(false);
            case "null", "None" -> NODES.nullNode();
            default -> {
                if (position == text.length()) {
                    throw Unreadable.cutOff();
                }
                position = start;
                throw NOT_VALUES.contains(word) ? Unreadable.notAValue(word) : expected("a JSON value");
            }
        };
    }

    private String word() throws Unreadable {
        int start = position;
        while (position < text.length() && isWordPart(text.charAt(position))) {
            position++;
        }
        String word = text.substring(start, position);
        if (word.contains("..") || text.startsWith("…", position)) {
            throw Unreadable.elided();
        }
        return word;
    }

    static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || "_$-+.".indexOf(c) >= 0;
    }

    private String string() throws Unreadable {
        char closer = CLOSING_QUOTES.charAt(OPENING_QUOTES.indexOf(next()));
        var content = new StringBuilder();
        for (char c = next(); c != closer; c = next()) {
            content.append(c == '\\' ? escape() : c);
        }
        return content.toString();
    }

    private char escape() throws Unreadable {
        char code = next();
        if (ESCAPES.indexOf(code) >= 0) {
            return ESCAPED.charAt(ESCAPES.indexOf(code));
        }
        if (code == 'u') {
            String digits = new String(new char[] {next(), next(), next(), next()});
            if (digits.chars().allMatch(HexFormat::isHexDigit)) {
                return (char) HexFormat.fromHexDigits(digits);
            }
        }
        throw expected("a valid escape (a backslash itself is written \\\\)");
    }

    private boolean take(char wanted) throws Unreadable {
        boolean present = peek() == wanted;
        if (present) {
            position++;
        }
        return present;
    }

    /** The next character that is neither white space nor in a comment. */
    private char peek() throws Unreadable {
        while (true) {
            char c = next();
            if (c == '/' && text.startsWith("*", position)) {
                skipComment("*/");
            } else if ((c == '/' && text.startsWith("/", position)) || (c == '#' && text.startsWith(" ", position))) {
                skipComment("\n");
            } else if (!isBlank(c)) {
                position--;
                return c;
            }
        }
    }

    static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B';
    }

    private void skipComment(String terminator) throws Unreadable {
        int start = position + 1;
        int end = text.indexOf(terminator, start);
        position = end < 0 ? text.length() : end + terminator.length();
        if (end >= 0 && ELISION.matcher(text).region(start, end).find()) {
            throw Unreadable.elided();
        }
    }

    private char next() throws Unreadable {
        if (position == text.length()) {
            throw Unreadable.cutOff();
        }
        return text.charAt(position++);
    }

    private Unreadable expected(String what) {
        String rest = text.substring(position, Math.min(text.length(), position + 30));
        return new Unreadable(Unreadable.Kind.MALFORMED, "The JSON is not valid: expected " + what + " at: " + rest);
    }

    /** Written as the model wrote it, and compared by value. */
    record NumberLiteral(@JsonValue @JsonRawValue String digits) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof NumberLiteral that
                    && new BigDecimal(digits).compareTo(new BigDecimal(that.digits)) == 0;
        }

        @Override
        public int hashCode() {
            return new BigDecimal(digits).stripTrailingZeros().hashCode();
        }
    }
}
