/** All that does I/O for the flow. */
@NullMarked
package dev.weir.connectors;

import org.jspecify.annotations.NullMarked;
