package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The objects and arrays found in a text, of which one may be the answer. */
final class Candidates {
    private record Candidate(JsonNode value, boolean hasMembers, boolean setApart) {
        /** A citation, a check box or an empty pair of brackets in the middle of a sentence. */
        boolean isPunctuation() {
            return !hasMembers
                    && !setApart
                    && (value.isEmpty() || (value.size() == 1 && value.path(0).isPojo()));
        }

        boolean isData() {
            return hasMembers || setApart;
        }
    }

    private final List<Candidate> found = new ArrayList<>();

    /**
     * Notes a value.
     *
     * @param hasMembers whether it is, or holds, an object that is not empty
     * @param setApart whether it has a line, a fence or the end of an introduction to itself
     */
    void add(JsonNode value, boolean hasMembers, boolean setApart) {
        var candidate = new Candidate(value, hasMembers, setApart);
        if (!candidate.isPunctuation()) {
            found.add(candidate);
        }
    }

    void clear() {
        found.clear();
    }

    boolean isEmpty() {
        return found.isEmpty();
    }

    boolean hasData() {
        return found.stream().anyMatch(Candidate::isData);
    }

    /** The one value that is left when asides are ruled out. Neither order nor validity decides between two. */
    JsonNode choose(Predicate<JsonNode> resemblesAnswer) throws Unreadable {
        // Unrelated data before an answer is a quotation. After it, it may take the answer back.
        List<Candidate> rivals = found.stream()
                .dropWhile(candidate -> !resemblesAnswer.test(candidate.value()))
                .filter(candidate -> candidate.hasMembers() || resemblesAnswer.test(candidate.value()))
                .toList();
        if (rivals.isEmpty()) {
            rivals = found.stream().filter(Candidate::isData).toList();
        }
        if (rivals.stream().anyMatch(Candidate::hasMembers)) {
            rivals = rivals.stream().filter(Candidate::isData).toList();
        }
        if (rivals.isEmpty()) {
            throw new Unreadable(
                    Unreadable.Kind.MALFORMED, "The answer holds no valid JSON. Give one JSON value only.");
        }
        JsonNode answer = rivals.getFirst().value();
        if (!rivals.stream().allMatch(rival -> rival.value().equals(answer))) {
            throw Unreadable.severalValues();
        }
        return answer;
    }
}
