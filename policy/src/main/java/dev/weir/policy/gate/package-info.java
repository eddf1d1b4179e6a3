/** Admission: which request may call a model, and when. */
@NullMarked
package dev.weir.policy.gate;

import org.jspecify.annotations.NullMarked;
