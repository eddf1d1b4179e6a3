package dev.weir.bench.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TrafficTest {
    private record FixedAnswer(CompletableFuture<?> answer, int saturatedAt) implements Service {
        @Override
        public CompletableFuture<?> submit(Extraction.Request request) {
            return answer;
        }
    }

    @Test
    void throwsAndCountsNothingWhenARequestFails() {
        var fault = new IllegalArgumentException("no vendor");
        var traffic = new Traffic(new FixedAnswer(CompletableFuture.failedFuture(fault), 1));

        assertThatIllegalStateException()
                .isThrownBy(() -> traffic.saturate(1, Duration.ofMinutes(1)))
                .withCause(fault);
        assertThat(traffic.answered()).isZero();
    }
}
