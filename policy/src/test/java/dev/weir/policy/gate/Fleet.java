package dev.weir.policy.gate;

import dev.weir.model.Outcome;
import dev.weir.policy.rig.Rig;
import dev.weir.policy.rig.Says;
import dev.weir.policy.rig.Sent;
import java.time.Duration;
import java.util.List;

/** A rig of four partitions, with what tests of the gate share. */
final class Fleet {
    static final Says FINE = Says.answer("fine");

    final Rig rig;
    private int requests;

    Fleet(String model, String task) {
        rig = new Rig("models: {m: {%s}, other: {}}\ntasks: {t: {%s}}".formatted(model, task), 4);
    }

    void submit(int count, String fields) {
        for (int i = 0; i < count; i++) {
            rig.submit("{'request_id': 'r%d', 'input': 'hi'%s}".formatted(requests++, fields));
        }
    }

    void stream(int perSecond, int seconds) {
        for (int i = 0; i < perSecond * seconds; i++) {
            rig.at(Duration.ofMillis(i * 1_000L / perSecond), () -> submit(1, ""));
        }
    }

    void pass(double seconds) {
        rig.advance(Duration.ofMillis((long) (seconds * 1_000)));
    }

    static double second(Sent call) {
        return (call.at() - Rig.START) / 1_000.0;
    }

    List<Sent> calls(String model, double fromSecond, double toSecond) {
        return rig.calls.stream()
                .filter(call -> call.model().equals(model) && second(call) >= fromSecond && second(call) < toSecond)
                .toList();
    }

    long attempts(Outcome outcome) {
        return rig.events.stream()
                .filter(event -> event.attempt() != null && event.attempt().outcome() == outcome)
                .count();
    }

    double shareRateLimited() {
        return (double) attempts(Outcome.RATE_LIMIT) / rig.calls.size();
    }

    List<String> circuit() {
        return rig.circuits.stream().map(status -> status.state().label()).toList();
    }
}
