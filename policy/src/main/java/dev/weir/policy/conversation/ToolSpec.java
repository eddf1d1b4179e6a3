package dev.weir.policy.conversation;

import dev.weir.model.JsonText;
import org.jspecify.annotations.Nullable;

/** A tool that a model may call. {@code parameters} is a JSON Schema. */
public record ToolSpec(String name, @Nullable String description, JsonText parameters, boolean strict) {}
