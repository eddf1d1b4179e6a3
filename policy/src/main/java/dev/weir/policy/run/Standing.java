package dev.weir.policy.run;

import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.protocol.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a stage stands in a request's chain: the model that the request starts at, and how far down from it. */
record Standing(@Nullable String primary, int depth) {
    /** {@code stage} may also be the name of a model. */
    static Standing of(@Nullable Task task, Terms terms, @Nullable String stage) {
        if (task == null) {
            return new Standing(terms.modelProfile(), 0);
        }
        List<Stage> chain = task.chain(terms.route(), terms.modelProfile());
        return new Standing(chain.getFirst().firstModel(), Stage.indexIn(chain, stage));
    }
}
