/** What watching a pipeline costs it, and how fast a large ledger answers. */
@NullMarked
package dev.weir.bench.ledger;

import org.jspecify.annotations.NullMarked;
