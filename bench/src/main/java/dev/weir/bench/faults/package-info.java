/** Drills that break a running fleet, and the checkers of what must hold all the same. */
@NullMarked
package dev.weir.bench.faults;

import org.jspecify.annotations.NullMarked;
