/** What a record may pass before it is a request: the wait for its schema, and a replay's guard. */
@NullMarked
package dev.weir.policy.arrival;

import org.jspecify.annotations.NullMarked;
