/** What an agent's planner and its tools say to each other. */
@NullMarked
package dev.weir.policy.agent;

import org.jspecify.annotations.NullMarked;
