package dev.weir.connectors.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnstileTest {
    @Test
    void aBurstOfOneModelLeavesTheSharedQueueShortAndKeepsItsOrder() {
        Deque<Runnable> shared = new ArrayDeque<>();
        var turnstile = new Turnstile(shared::add);
        List<Integer> started = new ArrayList<>();

        IntStream.range(0, 10_000)
                .forEach(call -> turnstile.enter(() -> {
                    started.add(call);
                    turnstile.leave();
                }));
        while (!shared.isEmpty()) {
            assertThat(shared.size()).isLessThanOrEqualTo(64);
            shared.remove().run();
        }

        assertThat(started).hasSize(10_000).isSorted();
    }
}
