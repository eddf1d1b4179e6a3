/** The messages between machines and executors. They are stored, so a change to one is a change of format. */
@NullMarked
package dev.weir.policy.protocol;

import org.jspecify.annotations.NullMarked;
