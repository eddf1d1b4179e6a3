package dev.weir.policy.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.RequestKey;
import dev.weir.model.ToolAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent's steps, as a dead letter keeps them. {@code firstExecutionId} keeps the idempotency keys the same through replays. */
public record Transcript(String firstExecutionId, List<Step> steps) {
    public static String idempotencyKey(
            @Nullable String tenant, String firstExecutionId, int step, int index, Use use) {
        String place = RequestKey.of(tenant, firstExecutionId) + '/' + step + '/' + index + '/';
        return UUID.nameUUIDFromBytes(Hashing.sha256()
                        .hashString(place + use.call().arguments(), UTF_8)
                        .asBytes())
                .toString();
    }

    public JsonText json() {
        return new JsonText(Json.text(this));
    }

    /** The calls that a tool may have got. */
    public List<ToolAction> actions(@Nullable String tenant) {
        List<ToolAction> actions = new ArrayList<>();
        for (int step = 0; step < steps.size(); step++) {
            List<Use> uses = steps.get(step).uses();
            for (int index = 0; index < uses.size(); index++) {
                Use use = uses.get(index);
                Use.Ran ran = use.ran();
                if (ran != null) {
                    ToolAction.Status status = switch (use.state()) {
                        case OK -> ToolAction.Status.OK;
                        case PENDING, FAILED -> ran.doubted() ? ToolAction.Status.UNKNOWN : ToolAction.Status.ERROR;
                        case UNKNOWN, ABANDONED -> ToolAction.Status.UNKNOWN;
                    };
                    actions.add(new ToolAction(
                            ran.tool(),
                            ran.tool().equals(use.call().name())
                                    ? null
                                    : use.call().name(),
                            use.arguments(),
                            status,
                            ran.sideEffects(),
                            idempotencyKey(tenant, firstExecutionId, step, index, use),
                            use.approvedBy()));
                }
            }
        }
        return actions;
    }

    /** Whether the last step learned nothing new, and the next would only make calls that were made before. */
    public boolean goesInCircles(Step next) {
        List<Use> all = uses(steps);
        if (steps.size() < 2
                || !next.uses().stream().allMatch(use -> all.stream().anyMatch(use::repeats))) {
            return false;
        }
        List<Use> before = uses(steps.subList(0, steps.size() - 1));
        return steps.getLast().uses().stream()
                .allMatch(use -> before.stream()
                        .anyMatch(earlier -> use.repeats(earlier)
                                && (use.ran() == null || gist(use).equals(gist(earlier)))));
    }

    /** Whether the same call had its side effect in the last step, or in the latest before it that had any. */
    public boolean hasJustDone(Use use) {
        Stream<Step> before = Streams.findLast(steps.subList(0, steps.size() - 1).stream()
                        .filter(step -> step.uses().stream().anyMatch(Use::hadEffect)))
                .stream();
        return Stream.concat(before, Stream.of(steps.getLast()))
                .flatMap(step -> step.uses().stream())
                .anyMatch(earlier -> earlier.hadEffect() && earlier.repeats(use));
    }

    public boolean awaitsResult() {
        return uses(steps).stream().anyMatch(Use::awaitsResult);
    }

    public boolean hasAbandoned(Use use) {
        return uses(steps).stream().anyMatch(earlier -> earlier.state() == Use.State.ABANDONED && earlier.repeats(use));
    }

    public boolean hasResultOf(String tool) {
        return uses(steps).stream()
                .anyMatch(
                        use -> use.state() == Use.State.OK && use.call().name().equals(tool));
    }

    private static List<?> gist(Use use) {
        Envelope envelope = Envelope.of(requireNonNull(use.envelope()));
        return Arrays.asList(
                envelope.data(),
                envelope.error() == null ? null : envelope.error().code());
    }

    private static List<Use> uses(List<Step> steps) {
        return steps.stream().flatMap(step -> step.uses().stream()).toList();
    }
}
