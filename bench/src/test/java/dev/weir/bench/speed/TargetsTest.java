package dev.weir.bench.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.speed.Entrant.Engine;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TargetsTest {
    @Test
    void leavesOutTargetsWhosePeerDidNotRun() {
        assertThat(findings(slow(Engine.WEIR, 9_000))).isEmpty();
    }

    @Test
    void judgesAgainstThePeersBestSetting() {
        assertThat(findings(slow(Engine.WEIR, 9_000), slow(Engine.THREAD_POOL, 3_000), slow(Engine.REACTOR, 6_000)))
                .extracting(Finding::target, Finding::passed)
                .containsExactly(
                        tuple("slow: 2x Parallel Consumer", false), tuple("slow: never below Parallel Consumer", true));
    }

    @Test
    void judgesLatencyAgainstTemporalsOrdinaryActivity() {
        assertThat(findings(latency(Engine.WEIR, 50), latency(Engine.ACTIVITY, 80), latency(Engine.LOCAL_ACTIVITY, 10)))
                .extracting(Finding::target, Finding::passed)
                .containsExactly(
                        tuple("latency: median half of Temporal's", false),
                        tuple("latency: median never above Temporal's", true),
                        tuple("latency: p99 within 2.5x the median", true));
    }

    private static List<Finding> findings(Score... scores) {
        return new Targets(List.of(scores)).findings();
    }

    private static Score slow(Engine engine, double perSecond) {
        return score(Measure.SLOW, engine, new Figures(perSecond, 0, 1, null));
    }

    private static Score latency(Engine engine, double medianMs) {
        return score(Measure.LATENCY, engine, new Figures(100, 0, 1, new Figures.Latency(medianMs, 2 * medianMs)));
    }

    private static Score score(Measure measure, Engine engine, Figures figures) {
        return new Score(new Trial(measure, new Entrant(engine, 1), Duration.ZERO, Duration.ZERO), figures);
    }
}
