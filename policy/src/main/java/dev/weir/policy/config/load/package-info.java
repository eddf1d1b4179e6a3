/** Reads {@code weir.yaml} and reports every mistake in it at once. */
@NullMarked
package dev.weir.policy.config.load;

import org.jspecify.annotations.NullMarked;
