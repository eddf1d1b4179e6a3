package dev.weir.policy.conversation;

import dev.weir.model.JsonText;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A tool that a model may call. {@code parameters} is a JSON Schema. */
public record ToolSpec(String name, @Nullable String description, JsonText parameters, boolean strict) {
    public static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");
    public static final JsonText NO_PARAMETERS = new JsonText("{\"type\":\"object\",\"properties\":{}}");
}
