/** The pipeline as a Kafka Streams topology. {@link dev.weir.topology.Wiring} shows all of it. */
@NullMarked
package dev.weir.topology;

import org.jspecify.annotations.NullMarked;
