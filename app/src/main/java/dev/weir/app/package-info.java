/** The program's entry point, and what all its commands share. */
@NullMarked
package dev.weir.app;

import org.jspecify.annotations.NullMarked;
