/** The release gate: golden cases, their run through a private pipeline, and its scores and reports. */
@NullMarked
package dev.weir.app.eval;

import org.jspecify.annotations.NullMarked;
