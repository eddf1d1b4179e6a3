package dev.weir.policy.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.JsonText;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.protocol.Draft;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One answer of a planner that called tools. {@code reasoning} is its provider's opaque part. */
public record Step(String model, String text, @Nullable JsonText reasoning, List<Use> uses) implements Stored {
    public static final int MOST_CALLS = 32;

    public static Step of(Draft proposal) {
        return new Step(
                proposal.model(),
                proposal.text(),
                proposal.reasoning(),
                proposal.calls().stream().map(Use::of).toList());
    }

    public Step with(int index, Use use) {
        List<Use> changed = new ArrayList<>(uses);
        changed.set(index, use);
        return new Step(model, text, reasoning, changed);
    }

    public int bytes() {
        return bytes(model, text, reasoning)
                + uses.stream().mapToInt(Use::bytes).sum();
    }

    static int bytes(@Nullable Object... texts) {
        return Arrays.stream(texts)
                .filter(Objects::nonNull)
                .mapToInt(text -> String.valueOf(text).getBytes(UTF_8).length)
                .sum();
    }
}
