/** A SQL projection of the public topics, which serves all reading. It can be rebuilt, and the pipeline runs without it. */
@NullMarked
package dev.weir.ledger;

import org.jspecify.annotations.NullMarked;
