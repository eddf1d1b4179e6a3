/** What an instance tells of itself: metrics, logs and traces. */
@NullMarked
package dev.weir.app.signals;

import org.jspecify.annotations.NullMarked;
