/** Calls tools, over HTTP or MCP, and puts whatever comes of a call into an envelope. */
@NullMarked
package dev.weir.connectors.tool;

import org.jspecify.annotations.NullMarked;
