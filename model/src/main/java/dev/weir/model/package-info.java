/** The records that users produce and consume. */
@NullMarked
package dev.weir.model;

import org.jspecify.annotations.NullMarked;
