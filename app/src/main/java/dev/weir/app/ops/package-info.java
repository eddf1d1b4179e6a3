/** What a person can ask of a pipeline. */
@NullMarked
package dev.weir.app.ops;

import org.jspecify.annotations.NullMarked;
