package dev.weir.policy.config;

import java.time.Duration;

/** A model or a tool: what has a gate, under its name. */
public sealed interface Callee permits Model, Tool {
    String name();

    Duration timeout();

    Model.Allowed limits();

    Model.Breaker circuit();
}
