package dev.weir.policy.watch;

import static dev.weir.policy.rig.Rig.story;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.Result;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.WatchMessage;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    private final Rig rig = new Rig("models: {m: {price: {input: 1, output: 1}}}\ntasks: {t: {models: m}}");

    /** The first call is claimed and never answered. */
    @BeforeEach
    void claimACall() {
        rig.replying(call -> rig.calls.size() == 1 ? null : Says.answer("fine"));
        rig.submit("{'input': 'hi'}").advance(Duration.ofSeconds(1));
        Sent call = rig.calls.getFirst();
        rig.send(
                WatchMessage.KEY,
                new WatchMessage.Claim(
                        "e",
                        0,
                        List.of(new WatchMessage.Claimed(call.run(), call.job().id()))));
    }

    private void beat(Long... settled) {
        rig.send(WatchMessage.KEY, new WatchMessage.Heartbeat("e", List.of(settled)));
    }

    @Test
    void theCallOfASilentExecutorIsLostChargedAndRetried() {
        rig.advance(Duration.ofSeconds(20));

        Result result = rig.results.getFirst();
        assertThat(story(result)).containsExactly("call m lost", "retry m success");
        assertThat(result.costUsd()).isGreaterThan(new BigDecimal("0.00015"));
        assertThat(rig.stored('r', 'w')).isZero();
    }

    @Test
    void aCallMayRunForAnyTimeWhileHeartbeatsCome() {
        for (int second = 0; second < 600; second += 5) {
            beat();
            rig.advance(Duration.ofSeconds(5));
        }

        assertThat(rig.calls).hasSize(1);
        assertThat(rig.results).isEmpty();
    }

    @Test
    void aSettledClaimIsForgottenAndTheTicksStop() {
        beat(0L);
        rig.advance(Duration.ofSeconds(5)).hops.clear();
        rig.advance(Duration.ofMinutes(5));

        assertThat(rig.hops).doesNotContain(Turn.Hop.CLASSIFIED);
        assertThat(rig.calls).hasSize(1);
        assertThat(rig.stored('r', 'w')).isZero();
    }
}
