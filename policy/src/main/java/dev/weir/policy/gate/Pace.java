package dev.weir.policy.gate;

import dev.weir.policy.protocol.News;
import dev.weir.policy.protocol.News.Cohort;

/**
 * The rate that a provider has been found to take, in calls per second.
 *
 * <p>It starts low and doubles each second. A 429 sets it just under the rate that was accepted; it stays there for a
 * while, then grows with the square of the time, so that a limit which has been raised is soon found.
 *
 * @param since when the mode began; a 429 for a call from before then has been answered already
 */
public record Pace(double rate, Mode mode, long since, long pausedUntil, Limit limit, long grownAt) {
    static final double FIRST_RATE = 40;

    private static final double LEAST_RATE = 1 / 60.0;
    private static final double UNDER_LIMIT = 0.95;
    private static final double GROWTH_PER_SECOND_SQUARED = 0.012;
    private static final double LIMIT_GONE = 2.5;
    private static final double DRAIN_SECONDS = 10;
    private static final long RECOVERY_MS = 30_000;

    /** A provider that asks for a second means "under a second", and pausing everyone that long wastes the limit. */
    private static final long ROUNDED_WAIT_MS = 1_000;

    private static final long SHORT_PAUSE_MS = 150;
    private static final double TRICKLE = 2;
    private static final int WALL = 10;
    private static final int FUTILE_CUTS = 4;
    private static final double CLEAR_SHARE = 0.3;
    private static final long NOISE_MS = 30_000;
    private static final long NOISE_WAIT_MS = 5_000;

    public enum Mode {
        /** No limit is in sight. */
        EXPLORING,
        /** The circuit has just closed. */
        RECOVERING,
        LIMITED,
        /** The provider refuses a few calls at any rate, so slowing down does not help. */
        NOISY
    }

    /**
     * What 429s have shown.
     *
     * @param pressedMs how long demand has been above the rate since the last cut
     * @param futileCuts cuts in a row that did not stop scattered 429s
     * @param rateBefore the rate before those
     */
    public record Limit(double accepted, long pressedMs, int futileCuts, double rateBefore) {
        static final Limit NONE = new Limit(0, 0, 0, 0);
    }

    static Pace startingAt(double rate) {
        return new Pace(rate, Mode.EXPLORING, 0, 0, Limit.NONE, 0);
    }

    boolean isCautious() {
        return mode == Mode.RECOVERING || mode == Mode.LIMITED;
    }

    /** For a provider that has stated a new limit, which outdates what was learned. */
    Pace resetTo(double stated) {
        return new Pace(stated, Mode.EXPLORING, since, pausedUntil, Limit.NONE, grownAt);
    }

    /** For a person who knows that the wait which the provider asked for is over. */
    Pace unpaused(long now) {
        return new Pace(rate, mode, Math.min(since, now), Math.min(pausedUntil, now), limit, grownAt);
    }

    Pace recovering(Demand demand, int waiting, long now) {
        double start = Math.min(rate, Math.max(TRICKLE, wanted(demand, waiting) / 16));
        return new Pace(start, Mode.RECOVERING, now, pausedUntil, Limit.NONE, now);
    }

    /** When the pipeline lags, 429s are late too, so the rate doubles no faster than they could come back. */
    Pace grown(Demand demand, int waiting, double ceiling, boolean isKnown, double lagMs, long now) {
        long elapsed = Math.max(0, Math.min(1_000, now - Math.max(grownAt, pausedUntil)));
        if ((mode == Mode.RECOVERING && now - since > RECOVERY_MS) || (mode == Mode.NOISY && now - since > NOISE_MS)) {
            return new Pace(Math.max(rate, FIRST_RATE), Mode.EXPLORING, now, pausedUntil, Limit.NONE, now);
        }
        // Growth waits for use, or an idle or stalled fleet would come back at a rate that nothing has tested.
        double wanted = isCautious() ? wanted(demand, waiting) : 4 * demand.started() + (waiting > 0 ? FIRST_RATE : 0);
        if (rate >= Math.min(wanted, ceiling)) {
            return new Pace(rate, mode, since, pausedUntil, limit, now);
        }
        if (mode == Mode.RECOVERING && limit.accepted() > 0 && rate >= limit.accepted() * UNDER_LIMIT) {
            return new Pace(rate, Mode.LIMITED, since, pausedUntil, new Limit(limit.accepted(), 0, 0, rate), now);
        }
        if (mode != Mode.LIMITED) {
            return new Pace(
                    Math.min(ceiling, rate * Math.pow(2, elapsed / Math.max(1_000, 3 * lagMs))),
                    mode,
                    since,
                    pausedUntil,
                    limit,
                    now);
        }
        var pressed = new Limit(limit.accepted(), limit.pressedMs() + elapsed, limit.futileCuts(), limit.rateBefore());
        // Under a configured or stated limit, a cut is more likely a stumble than news, so it is not held.
        double seconds = Math.max(0, pressed.pressedMs() / 1_000.0 - (isKnown ? 0 : holdSeconds()));
        double factor = UNDER_LIMIT + GROWTH_PER_SECOND_SQUARED * seconds * seconds;
        return factor < LIMIT_GONE
                ? new Pace(limit.accepted() * factor, mode, since, pausedUntil, pressed, now)
                : new Pace(rate, Mode.RECOVERING, now, pausedUntil, Limit.NONE, now);
    }

    /**
     * Takes in a 429.
     *
     * @param sending the rate at which calls were going out
     * @param known a configured or stated limit, which a stray 429 does not disprove; infinite if there is none
     * @param dealtUntil calls up to this time have been dealt already, so they tell nothing of a new rate
     */
    Pace limited(News.Signal signal, Pulse pulse, double sending, double known, long dealtUntil, long now) {
        boolean trusted = sending >= known;
        Cohort sample = pulse.sample(Cohort.of(signal.startedAt()), 0);
        boolean scattered = sample.limited() < CLEAR_SHARE * sample.started();
        boolean brief = signal.waitMs() <= ROUNDED_WAIT_MS;
        boolean mayBeNoise = scattered && signal.waitMs() <= NOISE_WAIT_MS;
        if ((mode == Mode.NOISY && mayBeNoise) || (trusted && brief && sample.limited() < 3)) {
            return this;
        }
        if (sample.limited() >= WALL && sample.limited() >= 0.9 * sample.started()) {
            return walled(signal, brief, known, dealtUntil, now);
        }
        if (signal.startedAt() < since) {
            return brief ? this : pausedTo(signal.waitUntil());
        }
        boolean futile = mode == Mode.LIMITED && mayBeNoise && rate < limit.accepted();
        if (futile && limit.futileCuts() + 1 >= FUTILE_CUTS) {
            return new Pace(limit.rateBefore(), Mode.NOISY, now, pausedUntil, Limit.NONE, now);
        }
        double measured = pulse.acceptedRate(signal.startedAt());
        // Calls that were too few to reach any limit do not measure it, nor does one bad second undo a known one.
        double accepted = Math.max(LEAST_RATE, Math.min(sending, Math.max(measured, sending * (trusted ? 0.8 : 0.25))));
        long resume = Math.max(pausedUntil, brief ? now + SHORT_PAUSE_MS : signal.waitUntil());
        var learned = futile
                ? new Limit(accepted, 0, limit.futileCuts() + 1, limit.rateBefore())
                : new Limit(accepted, 0, 0, sending);
        return new Pace(accepted * UNDER_LIMIT, Mode.LIMITED, Math.max(resume, dealtUntil), resume, learned, now);
    }

    /** Nothing gets through, as when a minute's limit is gone in seconds. Single calls find out when that ends. */
    private Pace walled(News.Signal signal, boolean brief, double known, long dealtUntil, long now) {
        long resume = Math.max(pausedUntil, brief ? now + SHORT_PAUSE_MS : signal.waitUntil());
        if (mode != Mode.RECOVERING) {
            double before = mode == Mode.LIMITED ? limit.rateBefore() : rate;
            double aim = Double.isFinite(known)
                    ? known / UNDER_LIMIT
                    : signal.waitMs() > NOISE_WAIT_MS ? before / 2 : before;
            var goal = new Limit(Math.max(1, aim), 0, 0, before);
            return new Pace(Math.min(rate, TRICKLE), Mode.RECOVERING, Math.max(resume, dealtUntil), resume, goal, now);
        }
        if (signal.startedAt() < since) {
            return pausedTo(resume);
        }
        // A wall that lasts shows a long window, in which a slower start goes further.
        int refused = limit.futileCuts() + 1;
        var goal = new Limit(
                refused == FUTILE_CUTS && Double.isInfinite(known) ? limit.accepted() / 2 : limit.accepted(),
                0,
                refused,
                limit.rateBefore());
        return new Pace(
                Math.max(TRICKLE / 10, Math.min(TRICKLE, rate / 4)),
                mode,
                Math.max(resume, dealtUntil),
                resume,
                goal,
                now);
    }

    private Pace pausedTo(long until) {
        return new Pace(rate, mode, Math.max(since, until), Math.max(pausedUntil, until), limit, grownAt);
    }

    /** At a low rate one 429 is a large share, so the limit is tested less often. */
    private double holdSeconds() {
        return Math.max(3, Math.min(30, 60 / limit.accepted()));
    }

    /** Enough for what arrives and to drain the queue. A short queue is not worth finding the limit for. */
    private static double wanted(Demand demand, int waiting) {
        return 1.5 * demand.arrived() + waiting / DRAIN_SECONDS;
    }
}
