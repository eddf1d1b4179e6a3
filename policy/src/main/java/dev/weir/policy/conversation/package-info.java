/** What a model is told and what it says, in no provider's dialect. */
@NullMarked
package dev.weir.policy.conversation;

import org.jspecify.annotations.NullMarked;
