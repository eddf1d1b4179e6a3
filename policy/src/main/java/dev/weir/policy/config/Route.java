package dev.weir.policy.config;

import dev.weir.policy.check.Expression;
import java.util.List;

/** A chain for the requests that meet a condition. Its name follows from the condition, and not from its place. */
public record Route(String name, Expression when, List<Stage> stages) {
    public static final String REQUEST = "request";
}
