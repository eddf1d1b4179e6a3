/** The exact cache, and the sharing of one call among identical requests. */
@NullMarked
package dev.weir.policy.cache;

import org.jspecify.annotations.NullMarked;
