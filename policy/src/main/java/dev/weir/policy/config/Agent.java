package dev.weir.policy.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What makes a task an agent. {@code maxSteps} counts the planner's answers that call tools. */
public record Agent(
        List<String> tools, int maxSteps, @Nullable String reducer) {}
