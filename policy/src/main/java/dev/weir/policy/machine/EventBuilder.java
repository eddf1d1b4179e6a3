package dev.weir.policy.machine;

import com.google.common.base.Ascii;
import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Result;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Puts an event together from the few fields that its type uses. */
public final class EventBuilder {
    private static final int LONGEST_DETAIL = 4_000;

    private final Turn turn;
    private final Event.Type type;
    private @Nullable String executionId;
    private @Nullable String requestId;
    private @Nullable String tenantId;
    private @Nullable String taskType;
    private @Nullable String model;
    private @Nullable String detail;
    private @Nullable Instant until;
    private @Nullable String commandId;
    private @Nullable String replayOf;
    private @Nullable Instant resultAt;
    private @Nullable Attempt attempt;
    private @Nullable Result result;
    private Event.@Nullable Entry entry;
    private Event.@Nullable CallDetail call;
    private Event.@Nullable Feedback feedback;

    public EventBuilder(Turn turn, Event.Type type) {
        this.turn = turn;
        this.type = type;
    }

    public EventBuilder of(String execution, String request, @Nullable String tenant, @Nullable String task) {
        executionId = execution;
        requestId = request;
        tenantId = tenant;
        taskType = task;
        return this;
    }

    public EventBuilder model(@Nullable String name) {
        model = name;
        return this;
    }

    public EventBuilder detail(@Nullable String words) {
        detail = words == null ? null : Ascii.truncate(words, LONGEST_DETAIL, "…");
        return this;
    }

    public EventBuilder until(long time) {
        until = time == Machine.NEVER ? null : Instant.ofEpochMilli(time);
        return this;
    }

    public EventBuilder command(@Nullable String id) {
        commandId = id;
        return this;
    }

    public EventBuilder replayOf(@Nullable String execution) {
        replayOf = execution;
        return this;
    }

    public EventBuilder resultAt(@Nullable Long time) {
        resultAt = time == null ? null : Instant.ofEpochMilli(time);
        return this;
    }

    public EventBuilder with(Attempt made, Event.CallDetail more) {
        attempt = made;
        call = more;
        return model(made.model());
    }

    public EventBuilder with(Result reached) {
        result = reached;
        return this;
    }

    public EventBuilder with(Event.Entry way) {
        entry = way;
        return this;
    }

    public EventBuilder with(Event.Feedback given) {
        feedback = given;
        return this;
    }

    public Event build() {
        return new Event(
                type,
                Instant.ofEpochMilli(turn.now()),
                executionId,
                requestId,
                tenantId,
                taskType,
                model,
                detail,
                until,
                commandId,
                replayOf,
                resultAt,
                attempt,
                result,
                entry,
                call,
                feedback);
    }

    /** Under the key of the turn's actor. */
    public void publish() {
        Events.publish(turn, turn.key(), build());
    }
}
