/** Noticing incidents, and telling people of each once. */
@NullMarked
package dev.weir.policy.alert;

import org.jspecify.annotations.NullMarked;
