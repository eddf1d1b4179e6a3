/** Finding the calls that were lost with an executor. */
@NullMarked
package dev.weir.policy.watch;

import org.jspecify.annotations.NullMarked;
