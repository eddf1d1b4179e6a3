/** Keeps facts and answers in PostgreSQL, and finds them by meaning with pgvector. */
@NullMarked
package dev.weir.connectors.vector;

import org.jspecify.annotations.NullMarked;
