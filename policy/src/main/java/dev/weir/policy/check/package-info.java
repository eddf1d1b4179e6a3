/** Everything that code can check about an answer: its JSON, its schema, its rules and its tool calls. */
@NullMarked
package dev.weir.policy.check;

import org.jspecify.annotations.NullMarked;
