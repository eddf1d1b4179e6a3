/** Drills in which something is large. */
@NullMarked
package dev.weir.bench.scale;

import org.jspecify.annotations.NullMarked;
