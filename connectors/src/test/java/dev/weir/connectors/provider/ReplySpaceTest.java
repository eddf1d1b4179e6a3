package dev.weir.connectors.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.policy.config.Provider;
import dev.weir.policy.conversation.Reply;
import dev.weir.simulator.Response;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReplySpaceTest {
    private static final int MB = 1 << 20;

    private final ReplySpace space = new ReplySpace(2 * MB);
    private final List<String> resumed = new ArrayList<>();

    private boolean grow(ReplySpace.Claim claim, String name, int size) {
        return claim.growTo(size, () -> resumed.add(name));
    }

    @Test
    void whenItIsFullOnlyTheOldestAndSmallRepliesAreRead() {
        ReplySpace.Claim first = space.claim();
        ReplySpace.Claim second = space.claim();
        ReplySpace.Claim third = space.claim();

        assertThat(grow(first, "first", MB)).isTrue();
        assertThat(grow(second, "second", 3 * MB)).isFalse();
        assertThat(grow(third, "third", MB)).isFalse();
        assertThat(grow(first, "first", 4 * MB)).isTrue();
        assertThat(grow(space.claim(), "small", 1_000)).isTrue();

        first.release();
        assertThat(resumed).containsExactly("second");
        second.release();
        assertThat(resumed).containsExactly("second", "third");
    }

    @Test
    void aReplyThatStallsLosesItsTurn() {
        ReplySpace.Claim waiting = space.claim();
        grow(space.claim(), "stalled", 2 * MB);
        assertThat(grow(waiting, "waiting", MB)).isFalse();

        waiting.nudge(1_000);
        assertThat(resumed).isEmpty();
        waiting.nudge(1_000 + ReplySpace.TURN_MS);

        assertThat(resumed).containsExactly("waiting");
        assertThat(grow(waiting, "waiting", 2 * MB)).isTrue();
    }

    @Test
    void largeRepliesThatDoNotFitTogetherAllArriveWhole() {
        String text = "x".repeat(3 * MB);
        try (var loopback = new Loopback()) {
            loopback.simulator.script(call -> Response.answer(text));
            List<Future<Reply>> replies = Stream.generate(space::claim)
                    .limit(8)
                    .map(claim -> loopback.client
                            .call(loopback.hello(Provider.Api.OPENAI), 20_000, claim)
                            .andThen(done -> claim.release()))
                    .toList();

            assertThat(replies).allMatch(reply -> reply.await().text().equals(text));
        }
    }
}
