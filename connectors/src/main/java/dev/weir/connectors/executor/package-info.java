/** The executor: it claims jobs from {@code attempts}, does them, and answers on {@code classified}. */
@NullMarked
package dev.weir.connectors.executor;

import org.jspecify.annotations.NullMarked;
