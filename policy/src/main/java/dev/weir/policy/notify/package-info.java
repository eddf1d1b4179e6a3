/** Telling other systems and people, durably: webhooks, and the digest of new cases. */
@NullMarked
package dev.weir.policy.notify;

import org.jspecify.annotations.NullMarked;
