/** The demos: their simulated models and tools, and how their results are told. */
@NullMarked
package dev.weir.app.demo;

import org.jspecify.annotations.NullMarked;
