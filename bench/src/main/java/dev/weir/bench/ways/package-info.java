/** Times each way in and out, on few records and on many. */
@NullMarked
package dev.weir.bench.ways;

import org.jspecify.annotations.NullMarked;
