package dev.weir.policy.run;

import org.jspecify.annotations.Nullable;

/**
 * What one Call has used of one stage.
 *
 * @param outputCap the doubled cap, after a truncated answer
 * @param spent whether the Call is done with the stage
 */
public record Tries(
        int faults, int rateLimited, int oddities, @Nullable Integer outputCap, boolean schemaInPrompt, boolean spent) {
    static final Tries NONE = new Tries(0, 0, 0, null, false, false);

    Tries withFault() {
        return new Tries(faults + 1, rateLimited, oddities, outputCap, schemaInPrompt, spent);
    }

    Tries withRateLimit() {
        return new Tries(faults, rateLimited + 1, oddities, outputCap, schemaInPrompt, spent);
    }

    /** An empty answer or an unknown failure, which uses up an attempt too. */
    Tries withOddity() {
        return new Tries(faults + 1, rateLimited, oddities + 1, outputCap, schemaInPrompt, spent);
    }

    Tries withOutputCap(int cap) {
        return new Tries(faults, rateLimited, oddities, cap, schemaInPrompt, spent);
    }

    Tries withSchemaInPrompt() {
        return new Tries(faults, rateLimited, oddities, outputCap, true, spent);
    }

    Tries asSpent() {
        return new Tries(faults, rateLimited, oddities, outputCap, schemaInPrompt, true);
    }

    /** What a later Call to the same stage should know: how to ask it, and none of its failures. */
    Tries lessons() {
        return new Tries(0, 0, 0, outputCap, schemaInPrompt, false);
    }
}
