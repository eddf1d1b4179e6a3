package dev.weir.ledger;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One thing that happened to an execution: an event's type, and what it said. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Step(
        Instant at,
        Event.Type type,
        @Nullable String model,
        @Nullable String detail,
        @Nullable Instant until,
        @Nullable Attempt attempt,
        Event.@Nullable CallDetail call) {}
