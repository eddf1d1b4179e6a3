/** The shape that every keyed actor has: (state, message, now) gives (state, messages, timer). */
@NullMarked
package dev.weir.policy.machine;

import org.jspecify.annotations.NullMarked;
