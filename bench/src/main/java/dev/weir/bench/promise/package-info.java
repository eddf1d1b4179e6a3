/** Weir's five promises as checkers, and the trial that gathers evidence for them. */
@NullMarked
package dev.weir.bench.promise;

import org.jspecify.annotations.NullMarked;
