/** Sessions, and what a request is told of the past. */
@NullMarked
package dev.weir.policy.memory;

import org.jspecify.annotations.NullMarked;
