/** What a team would use in Weir's place, to compare with. */
@NullMarked
package dev.weir.bench.peer;

import org.jspecify.annotations.NullMarked;
