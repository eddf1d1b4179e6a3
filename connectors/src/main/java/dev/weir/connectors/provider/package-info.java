/** Calls models: writes requests in each provider's dialect, sends them, and classifies what comes back. */
@NullMarked
package dev.weir.connectors.provider;

import org.jspecify.annotations.NullMarked;
