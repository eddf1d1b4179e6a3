/** What every drill and benchmark stands on: a broker, Weir's processes, a simulated provider, load and its results. */
@NullMarked
package dev.weir.bench.harness;

import org.jspecify.annotations.NullMarked;
