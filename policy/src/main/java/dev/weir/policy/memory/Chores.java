package dev.weir.policy.memory;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Json;
import dev.weir.model.Priority;
import dev.weir.model.RequestKey;
import dev.weir.model.RiskLevel;
import dev.weir.policy.config.Chore;
import dev.weir.policy.conversation.Tokens;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.Payload;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts chores. */
public final class Chores {
    private Chores() {}

    /** Whose request a chore follows from. {@code at} is when that was accepted, so that a later forgetting covers the chore too. */
    public record Cause(
            String executionId,
            String task,
            @Nullable String tenantId,
            @Nullable String userId,
            @Nullable String sessionId,
            long at) {}

    /** Gives the chore's request id. */
    public static String start(Chore chore, Cause cause, Object input, Turn turn) {
        String id = chore.label() + "-" + cause.executionId();
        byte[] request = Json.bytes(Map.of("input", input));
        var terms = new Terms(
                id,
                cause.tenantId(),
                cause.userId(),
                cause.sessionId(),
                chore.of(cause.task()),
                Priority.LOW,
                RiskLevel.LOW,
                null,
                null,
                null,
                null,
                null,
                null,
                request.length / Tokens.CHARS_PER_TOKEN,
                request.length,
                null,
                false,
                id,
                null);
        var origin = new Origin("", 0, 0, cause.at(), null, List.of());
        turn.route(
                RequestKey.of(cause.tenantId(), id),
                new RunMessage.Submit(
                        terms,
                        origin,
                        new Payload(request, null, null, List.of()),
                        null,
                        false,
                        turn.now(),
                        null,
                        null,
                        null,
                        chore));
        return id;
    }

    public static List<String> facts(Draft found) {
        return requireNonNull(found.parsed())
                .tree()
                .path("facts")
                .valueStream()
                .map(fact -> fact.asText().strip())
                .filter(fact -> !fact.isEmpty())
                .toList();
    }
}
