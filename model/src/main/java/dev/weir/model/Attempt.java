package dev.weir.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call, as a result lists it. For the kind {@code tool}, {@code model} is the tool. */
public record Attempt(
        Kind kind, String model, Outcome outcome, @Nullable Integer httpStatus, long latencyMs, List<String> errors) {

    public enum Kind implements Labelled {
        CALL,
        RETRY,
        CORRECTION,
        REPAIR,
        FALLBACK,
        CRITIC,
        TOOL
    }
}
