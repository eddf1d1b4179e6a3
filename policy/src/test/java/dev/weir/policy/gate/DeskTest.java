package dev.weir.policy.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DeskTest {
    private final Fleet fleet = new Fleet("circuit: {probe_after: 10h}", "models: m");
    private final Rig rig = fleet.rig;

    private void park(int requests) {
        rig.replying(call -> call.model().equals("m") ? Says.failure(Outcome.QUOTA) : Fleet.FINE);
        fleet.submit(requests, "");
        fleet.pass(60);
        assertThat(rig.results).isEmpty();
    }

    @Test
    void parkedRequestsTakeAFallbackThatARestartAdds() {
        park(1_000);

        rig.restart("models: {m: {}, other: {}}\ntasks: {t: {models: [m, other]}}");
        fleet.pass(30);

        assertThat(rig.results).hasSize(1_000).allMatch(result -> "other".equals(result.model()));
        assertThat(rig.stored('r', 'd')).isZero();
    }

    @Test
    void parkedRequestsOfATaskThatIsGoneEndWithoutWaitingForTheCircuit() {
        park(10);

        rig.restart("models: {m: {}}\ntasks: {renamed: {models: m}}");
        fleet.pass(1);

        assertThat(rig.results).hasSize(10).allMatch(result -> result.failureReason() == FailureReason.UNKNOWN_TASK);
    }

    @Test
    void aRestartWithTheSameChainsLeavesTheQueueAlone() {
        park(10);
        int events = rig.events.size();

        rig.restart(
                "models: {m: {timeout: 9s}, other: {}}\ntasks: {t: {models: m, system: Be brief.}, added: {models: other}}");
        fleet.pass(1);

        assertThat(rig.events.subList(events, rig.events.size())).allMatch(event -> event.requestId() == null);
    }

    @Test
    void permitsOfAFreeModelStayBusyAndAreSharedBetweenDesks() {
        var busy = new Fleet("limits: {concurrency: 400}", "models: m");
        busy.rig.replying(Fleet.FINE.after(500));
        busy.submit(12_000, "");
        busy.pass(30);

        // A call and its two hops take 540 ms.
        assertThat(busy.calls("m", 8, 13).size()).isBetween(3_300, 4_000);
        assertThat(busy.rig.results).hasSize(12_000);
        assertThat(busy.rig.states('d', Desk.class)).allMatch(desk -> desk.running() == 0);
    }

    @Test
    void aDrainKeepsThePipelinesOwnQueueShort() {
        var busyUntil = new AtomicLong();
        var longest = new AtomicLong();
        rig.replying(Fleet.FINE.after(0));
        // The flow takes one outcome a millisecond.
        rig.disturbing(delays -> {
            long wait = busyUntil.updateAndGet(until -> Math.max(until, rig.now()) + 1) - rig.now();
            longest.accumulateAndGet(wait, Math::max);
            return List.of(wait);
        });

        fleet.submit(25_000, "");
        fleet.pass(40);

        assertThat(rig.results).hasSize(25_000);
        assertThat(longest.get()).isBetween(700L, 3_000L);
    }

    @Test
    void aModelHoldsNoMorePayloadThanItsShareAndAnyRequestGetsItsTurn() {
        rig.limitDesksTo(2_500);
        rig.replying(Fleet.FINE.after(10_000));
        fleet.submit(100, ", 'metadata': '" + "x".repeat(1_000) + "'");
        fleet.submit(1, ", 'metadata': '" + "x".repeat(9_000) + "'");

        fleet.pass(9);
        assertThat(rig.calls).hasSize(4 * 3);

        fleet.pass(200);
        assertThat(rig.results).hasSize(101);
        assertThat(rig.states('d', Desk.class)).allMatch(desk -> desk.bytesOut() == 0);
    }
}
