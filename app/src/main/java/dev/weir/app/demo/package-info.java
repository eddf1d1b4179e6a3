/** The demo's simulated model, and how its results are told. */
@NullMarked
package dev.weir.app.demo;

import org.jspecify.annotations.NullMarked;
