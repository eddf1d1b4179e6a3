package dev.weir.policy.check;

import static java.util.Objects.requireNonNull;

/** Text that yields no JSON value without a guess. The message tells a model what to do about it. */
public final class Unreadable extends Exception {
    public enum Kind {
        /** Everything is there, but not as JSON. */
        MALFORMED,
        /** Something is cut off or left out. */
        INCOMPLETE,
        /** There is more than one way to read it. */
        AMBIGUOUS,
        TOO_DEEP
    }

    private final Kind kind;

    Unreadable(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    static Unreadable cutOff() {
        return new Unreadable(Kind.INCOMPLETE, "The answer ends before its JSON is complete. Write the whole value.");
    }

    static Unreadable elided() {
        return new Unreadable(Kind.INCOMPLETE, "The JSON leaves something out. Write every item in full.");
    }

    static Unreadable severalValues() {
        return new Unreadable(Kind.AMBIGUOUS, "The answer holds more than one JSON value. Give exactly one.");
    }

    static Unreadable repeatedKey(String key) {
        return new Unreadable(
                Kind.AMBIGUOUS, "The key \"" + Errors.shorten(key, 60) + "\" has two values. Give each key once.");
    }

    static Unreadable notAValue(String word) {
        return new Unreadable(
                Kind.AMBIGUOUS, word + " is not a JSON value. Give a number, or null if that is allowed.");
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
