package dev.weir.bench.speed;

import java.time.Duration;
import java.util.List;

/** The method, which is the same for every contender: warm up, then measure over a fixed window. */
final class Meter {
    static final int LATENCY_RATE = 100;

    /** Enough to get the code compiled, and quickly drained. */
    private static final int WARMING_BACKLOG = 1_000;

    /** A window that beats the one before it by this much counts as more warm-up, and another follows. */
    private static final double CLIMBING = 1.03;

    private static final int MOST_WINDOWS = 8;

    private record Reading(long nanos, long answered, Duration cpu) {
        double perSecondSince(Reading start) {
            return (answered - start.answered) * 1e9 / (nanos - start.nanos);
        }

        double cpuMsSince(Reading start) {
            return cpu.minus(start.cpu).toNanos() / 1e6 / (answered - start.answered);
        }
    }

    private final Trial trial;
    private final Traffic traffic;
    private final int saturatedAt;
    private final ProcessHandle benchmark;

    /** Contenders run one at a time, so every descendant of the {@code benchmark} process is this one's. */
    Meter(Trial trial, Service service, ProcessHandle benchmark) {
        this.trial = trial;
        this.traffic = new Traffic(service);
        this.saturatedAt = service.saturatedAt();
        this.benchmark = benchmark;
    }

    Figures measure() {
        traffic.awaitService();
        return trial.measure() == Measure.LATENCY ? latency() : sustain(saturatedAt, trial.warmUp(), trial.window());
    }

    private Figures sustain(int outstanding, Duration warmUp, Duration window) {
        traffic.saturate(outstanding, warmUp);
        Figures before = window(outstanding, window);
        Figures figures = window(outstanding, window);
        for (int windows = 2;
                windows < MOST_WINDOWS && figures.perSecond() > CLIMBING * before.perSecond();
                windows++) {
            before = figures;
            figures = window(outstanding, window);
        }
        return figures;
    }

    private Figures window(int outstanding, Duration length) {
        Reading start = read();
        traffic.saturate(outstanding, length.dividedBy(2));
        Reading middle = read();
        traffic.saturate(outstanding, length.dividedBy(2));
        Reading end = read();
        if (end.answered() == start.answered()) {
            throw new IllegalStateException("no answer came while it was measured");
        }
        double trend = end.perSecondSince(middle) / middle.perSecondSince(start) - 1;
        return new Figures(end.perSecondSince(start), trend, end.cpuMsSince(start), null);
    }

    private Figures latency() {
        int backlog = Math.min(saturatedAt, WARMING_BACKLOG);
        Duration half = trial.warmUp().dividedBy(2);
        traffic.saturate(backlog, half);
        double capacity = window(backlog, half).perSecond();
        traffic.drain();
        int rate = latencyRate(capacity);
        // A light load takes other paths through the code, which must be compiled too.
        traffic.pace(rate, trial.warmUp());

        Reading start = read();
        List<Duration> times = traffic.pace(rate, trial.window());
        return new Figures(rate, 0, read().cpuMsSince(start), Figures.Latency.of(times));
    }

    /** Near its capacity a peer would be timed by its queue, so a slow one gets a rate that it bears with ease. */
    private int latencyRate(double capacity) {
        boolean isPeer = trial.entrant().contender() != Contender.WEIR;
        return isPeer ? (int) Math.min(LATENCY_RATE, Math.ceil(capacity / 2)) : LATENCY_RATE;
    }

    private Reading read() {
        Duration cpu = benchmark
                .descendants()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
        return new Reading(System.nanoTime(), traffic.answered(), cpu);
    }
}
