package dev.weir.model;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the {@code triage} topic: the fields of the pending result, and what a reviewer needs.
 *
 * @param input the request's input or messages; null if it does not fit
 * @param answers oldest first; the oldest are left out if they do not fit
 */
public record TriageCase(
        @JsonUnwrapped Result result, @Nullable JsonText input, List<Answer> answers) {
    public record Answer(String model, String output, Outcome outcome, List<String> errors) {}
}
