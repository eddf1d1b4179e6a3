package dev.weir.policy.check;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks past a syntax error for something worse, which a repair could only mend by guessing. */
final class BrokenJson {
    private static final Pattern TOKEN = Pattern.compile(
            "(?<string>\"(?:[^\"\\\\]++|\\\\.)*+\"?)(?<colon>\\s*+:)?|[\\[\\]{}]|\\.\\.\\.|…|-?[A-Za-z]++",
            Pattern.DOTALL);
    private static final Pattern ANOTHER_OBJECT = Pattern.compile("\\{\\s*+\"");

    private BrokenJson() {}

    /** The gravest fault of the value that starts at {@code start}, given the first one that a parser met. */
    static Unreadable diagnose(String text, int start, Unreadable first) {
        if (first.kind() != Unreadable.Kind.MALFORMED) {
            return first;
        }
        record Key(int container, String name) {}
        Deque<Integer> open = new ArrayDeque<>();
        Set<Key> keys = new HashSet<>();
        for (Matcher token = TOKEN.matcher(text).region(start, text.length()); token.find(); ) {
            String found = token.group();
            if (found.equals("{") || found.equals("[")) {
                open.push(token.start());
            } else if (found.equals("}") || found.equals("]")) {
                open.pop();
                if (open.isEmpty()) {
                    return ANOTHER_OBJECT.matcher(text).find(token.end()) ? Unreadable.severalValues() : first;
                }
            } else if (found.equals("...") || found.equals("…")) {
                return Unreadable.elided();
            } else if (LenientParser.NOT_VALUES.contains(found)) {
                return Unreadable.notAValue(found);
            } else if (token.group("colon") != null) {
                String quoted = token.group("string");
                String name = quoted.substring(1, quoted.length() - 1);
                if (!keys.add(new Key(open.element(), name))) {
                    return Unreadable.repeatedKey(name);
                }
            }
        }
        // One stray quotation mark turns the strings inside out, and then only a plain count can tell.
        return bracketsBalance(text, start) ? first : Unreadable.cutOff();
    }

    private static boolean bracketsBalance(String text, int start) {
        return text.chars()
                        .skip(start)
                        .map(c -> c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0)
                        .sum()
                <= 0;
    }
}
