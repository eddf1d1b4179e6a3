package dev.weir.bench.speed;

import java.time.Duration;

/** One measure of one entrant, in fresh processes. The window follows the warm-up with no pause. */
record Trial(Measure measure, Entrant entrant, Duration warmUp, Duration window) {}
