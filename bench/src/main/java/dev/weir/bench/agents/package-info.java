/** Drills of agents: side effects through crashes, approvals that wait, and a long session. */
@NullMarked
package dev.weir.bench.agents;

import org.jspecify.annotations.NullMarked;
