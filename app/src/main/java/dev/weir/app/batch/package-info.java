/** Working through a file: planning its rows, remembering their results, and printing them in order. */
@NullMarked
package dev.weir.app.batch;

import org.jspecify.annotations.NullMarked;
