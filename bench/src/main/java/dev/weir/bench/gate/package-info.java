/** Drills of the gate: outages, limits, fairness and money. */
@NullMarked
package dev.weir.bench.gate;

import org.jspecify.annotations.NullMarked;
