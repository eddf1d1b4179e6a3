/** The command line of the drills and benchmarks. */
@NullMarked
package dev.weir.bench;

import org.jspecify.annotations.NullMarked;
