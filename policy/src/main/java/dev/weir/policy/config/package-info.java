/** The contents of {@code weir.yaml}, checked and with every default filled in. */
@NullMarked
package dev.weir.policy.config;

import org.jspecify.annotations.NullMarked;
