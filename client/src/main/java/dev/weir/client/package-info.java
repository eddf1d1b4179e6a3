/** What any program needs to talk to a Weir pipeline over Kafka. */
@NullMarked
package dev.weir.client;

import org.jspecify.annotations.NullMarked;
