/** What calls cost. */
@NullMarked
package dev.weir.policy.money;

import org.jspecify.annotations.NullMarked;
