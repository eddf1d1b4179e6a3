package dev.weir.bench.speed;

import java.time.Duration;

/** One measure of one entrant, in fresh processes. The window follows the warm-up with no pause. */
record Trial(Measure measure, Entrant entrant, Duration warmUp, Duration window, Work work) {
    Trial(Measure measure, Entrant entrant, Duration warmUp, Duration window) {
        this(measure, entrant, warmUp, window, Work.ONE_CALL);
    }
}
