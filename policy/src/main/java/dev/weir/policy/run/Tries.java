package dev.weir.policy.run;

import org.jspecify.annotations.Nullable;

/**
 * What one Call has used of one stage.
 *
 * @param oddities empty answers and unknown failures, which are faults too
 * @param misses permits that ran out before their call could start
 * @param spent whether the Call is done with the stage
 */
public record Tries(int faults, int rateLimited, int oddities, int misses, Lessons lessons, boolean spent) {
    static final Tries NONE = new Tries(0, 0, 0, 0, new Lessons(null, false), false);

    /** How the stage must be asked. {@code outputCap} is the doubled cap, after a truncated answer. */
    public record Lessons(@Nullable Integer outputCap, boolean schemaInPrompt) {}

    Tries withFault() {
        return new Tries(faults + 1, rateLimited, oddities, misses, lessons, spent);
    }

    Tries withRateLimit() {
        return new Tries(faults, rateLimited + 1, oddities, misses, lessons, spent);
    }

    Tries withOddity() {
        return new Tries(faults + 1, rateLimited, oddities + 1, misses, lessons, spent);
    }

    Tries withMiss() {
        return new Tries(faults, rateLimited, oddities, misses + 1, lessons, spent);
    }

    Tries withOutputCap(int cap) {
        return new Tries(faults, rateLimited, oddities, misses, new Lessons(cap, lessons.schemaInPrompt()), spent);
    }

    Tries withSchemaInPrompt() {
        return new Tries(faults, rateLimited, oddities, misses, new Lessons(lessons.outputCap(), true), spent);
    }

    Tries asSpent() {
        return new Tries(faults, rateLimited, oddities, misses, lessons, true);
    }

    /** What a later Call to the same stage starts from. */
    Tries afresh() {
        return new Tries(0, 0, 0, 0, lessons, false);
    }
}
