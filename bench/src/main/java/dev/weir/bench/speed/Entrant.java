package dev.weir.bench.speed;

import java.util.List;
import java.util.Locale;

/**
 * A contender at one setting.
 *
 * @param concurrency the most calls that a peer makes at once; Weir is told none
 */
record Entrant(Engine engine, int concurrency) {
    enum Engine {
        WEIR(Contender.WEIR, "defaults"),
        BARE_LOOP(Contender.BARE, "%,d calls at once"),
        THREAD_POOL(Contender.PARALLEL, "thread pool, maxConcurrency %,d"),
        REACTOR(Contender.PARALLEL, "Reactor, maxConcurrency %,d"),
        DBOS(Contender.DBOS, "asynchronous commit, %,d at once"),
        ACTIVITY(Contender.TEMPORAL, "eager start and activity, %,d at once"),
        LOCAL_ACTIVITY(Contender.TEMPORAL_LOCAL, "eager start, %,d at once");

        private final Contender contender;
        private final String setting;

        Engine(Contender contender, String setting) {
            this.contender = contender;
            this.setting = setting;
        }

        private Entrant at(int concurrency) {
            return new Entrant(this, concurrency);
        }
    }

    static List<Entrant> of(Measure measure) {
        Entrant weir = Engine.WEIR.at(0);
        Entrant dbos = Engine.DBOS.at(16);
        Entrant temporal = Engine.ACTIVITY.at(16);
        return switch (measure) {
            case INSTANT ->
                List.of(
                        weir,
                        Engine.BARE_LOOP.at(1_000),
                        Engine.THREAD_POOL.at(256),
                        Engine.REACTOR.at(1_000),
                        dbos,
                        temporal);
            case SLOW ->
                List.of(weir, Engine.THREAD_POOL.at(5_000), Engine.REACTOR.at(10_000), Engine.REACTOR.at(16_000));
            case LATENCY ->
                List.of(
                        weir,
                        Engine.BARE_LOOP.at(64),
                        Engine.THREAD_POOL.at(16),
                        dbos,
                        temporal,
                        Engine.LOCAL_ACTIVITY.at(16));
        };
    }

    /** Under full load, the compiler needs over a minute of the two cores for Weir's code, and seconds for a peer's. */
    int warmUps(Measure measure) {
        return engine == Engine.WEIR && measure != Measure.LATENCY ? 3 : 1;
    }

    Contender contender() {
        return engine.contender;
    }

    String setting() {
        return String.format(Locale.ROOT, engine.setting, concurrency);
    }
}
