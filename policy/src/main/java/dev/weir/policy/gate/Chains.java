package dev.weir.policy.gate;

import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The digests of the configured tasks' chains, and one of them all. */
record Chains(Set<Integer> each, int digest) {
    static Chains of(Config config) {
        Set<Integer> each = Stream.concat(config.tasks().values().stream(), config.chores().values().stream())
                .map(Task::chains)
                .collect(Collectors.toUnmodifiableSet());
        return new Chains(each, each.hashCode());
    }
}
