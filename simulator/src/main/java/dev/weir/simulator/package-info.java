/** A scriptable fake provider that speaks the OpenAI, Anthropic and Gemini dialects. */
@NullMarked
package dev.weir.simulator;

import org.jspecify.annotations.NullMarked;
