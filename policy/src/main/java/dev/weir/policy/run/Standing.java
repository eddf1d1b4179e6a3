package dev.weir.policy.run;

import dev.weir.policy.config.Task;
import dev.weir.policy.protocol.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a model stands in a request's chain: the stage that the request started at, and how far down from it. */
record Standing(@Nullable String primary, int depth) {
    static Standing of(@Nullable Task task, Terms terms, @Nullable String model) {
        if (task == null) {
            return new Standing(terms.modelProfile(), 0);
        }
        List<String> chain = task.models();
        int start = terms.modelProfile() == null ? 0 : Math.max(0, chain.indexOf(terms.modelProfile()));
        return new Standing(chain.get(start), model == null ? 0 : Math.max(0, chain.indexOf(model) - start));
    }
}
