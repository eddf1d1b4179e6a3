/** Weir's throughput and latency beside its peers', one contender at a time and by one method. */
@NullMarked
package dev.weir.bench.speed;

import org.jspecify.annotations.NullMarked;
