/** One request's life, as three nested machines: a Call gets a reply, an Answer gets a checked answer, and a Run owns the request. */
@NullMarked
package dev.weir.policy.run;

import org.jspecify.annotations.NullMarked;
