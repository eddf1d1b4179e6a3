/** Running machines over an ordered key-value store, with no Kafka in sight. */
@NullMarked
package dev.weir.policy.host;

import org.jspecify.annotations.NullMarked;
