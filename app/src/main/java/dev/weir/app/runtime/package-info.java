/** One running instance: its folder, its broker and its pipeline. */
@NullMarked
package dev.weir.app.runtime;

import org.jspecify.annotations.NullMarked;
