package dev.weir.policy.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Guesses which name a person meant. */
public final class Suggestions {
    private static final int SHORTEST_FRAGMENT = 3;

    private Suggestions() {}

    /** The known name that the word misspells, or else one that it shortens or extends. */
    public static Optional<String> closest(String word, Collection<String> known) {
        String typed = bare(word);
        var distance = new DamerauLevenshteinDistance(Math.min(3, Math.max(1, typed.length() / 3)));
        return known.stream()
                .filter(name -> distance.apply(typed, bare(name)) >= 0)
                .min(Comparator.comparing(name -> distance.apply(typed, bare(name))))
                .or(() -> known.stream()
                        .filter(name -> overlap(typed, bare(name)))
                        .min(Comparator.comparingInt(name -> Math.abs(name.length() - word.length()))));
    }

    /** A sentence for one who has typed an unknown name. */
    public static String advice(String typed, Collection<String> known) {
        return closest(typed, known)
                .map(name -> "Did you mean \"" + name + "\"?")
                .orElseGet(() -> known.isEmpty() ? "None is defined" : "Use one of: " + String.join(", ", known));
    }

    private static boolean overlap(String one, String other) {
        return Math.min(one.length(), other.length()) >= SHORTEST_FRAGMENT
                && (one.contains(other) || other.contains(one));
    }

    private static String bare(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }
}
