package dev.weir.policy.protocol;

import dev.weir.model.JsonText;
import dev.weir.policy.machine.Stored;
import org.jspecify.annotations.Nullable;

/** A request's bytes as they came. They are null if it had none, or too many to carry. */
public record Payload(byte @Nullable [] bytes, @Nullable JsonText metadata) implements Stored {}
