package dev.weir.policy.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far an agent has come. The steps themselves are rows.
 *
 * @param stage the planner's at the last step, where it stays, since a provider's opaque fields are of use to no other
 * @param withheld the tools whose circuits were open when this step began
 * @param reducing whether the planner has handed over to the reducer
 */
public record Trail(int steps, int bytes, @Nullable String stage, List<String> withheld, boolean reducing) {
    /** The reducer's stage, which stands before the planner's chain. */
    static final String REDUCER = "#reducer";

    Trail stepped(String at, int size) {
        return new Trail(steps + 1, bytes + size, at, List.of(), false);
    }

    Trail grown(int more) {
        return new Trail(steps, bytes + more, stage, withheld, reducing);
    }

    Trail planning(List<String> without) {
        return new Trail(steps, bytes, stage, without, false);
    }

    Trail handedOver(@Nullable String at) {
        return new Trail(steps, bytes, at, withheld, true);
    }

    /** The stage of the task's chain that an answer counts as coming from. */
    @Nullable
    String inChain(@Nullable String author) {
        return REDUCER.equals(author) ? stage : author;
    }
}
