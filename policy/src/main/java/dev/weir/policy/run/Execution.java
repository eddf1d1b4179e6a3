package dev.weir.policy.run;

import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** One pass of a request through the pipeline. */
public record Execution(String id, Terms terms, Origin origin, long acceptedAt) {
    static Execution begin(RunMessage.Submit submit, RandomGenerator random) {
        String id = new UUID(random.nextLong(), random.nextLong()).toString();
        return new Execution(id, submit.terms(), submit.origin(), submit.acceptedAt());
    }
}
