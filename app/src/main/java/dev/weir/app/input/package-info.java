/** Reads the files of {@code weir run}, a row at a time: JSON Lines, JSON and CSV. */
@NullMarked
package dev.weir.app.input;

import org.jspecify.annotations.NullMarked;
