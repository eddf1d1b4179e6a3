package dev.weir.policy.config.load;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The mistakes found so far. Reading goes on after each, so that one run reports them all. */
final class Mistakes {
    private static final Pattern HARMLESS = Pattern.compile("(?!sk-|gsk_|AIza)(?:[^\\d]{0,32}|.{0,19})");

    private record Mistake(Place place, String text) {}

    private final Set<Mistake> found = new LinkedHashSet<>();

    void add(Place place, String text) {
        found.add(new Mistake(place, text.replaceAll("\\s*\\R\\s*", " ")));
    }

    int count() {
        return found.size();
    }

    ConfigException toException() {
        return new ConfigException(found.stream()
                .sorted(Comparator.comparing(
                                (Mistake mistake) -> mistake.place().file())
                        .thenComparingInt(mistake -> mistake.place().line()))
                .map(mistake -> mistake.place() + ": " + mistake.text())
                .toList());
    }

    /** Quotes what a person typed, unless it may be a key that was pasted in the wrong place. */
    static String quote(String typed) {
        String word = typed.replaceFirst("(?s)([:=]).+", "$1…");
        return HARMLESS.matcher(word).matches() ? "\"" + word + "\"" : "(not shown)";
    }
}
