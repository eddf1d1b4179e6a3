package dev.weir.app.eval;

import dev.weir.connectors.executor.Staging;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.protocol.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives each case its faults and its canned results, and keeps every tool that could act from being called. */
final class Props implements Staging {
    private static final JsonText DONE = new JsonText("{\"done\":true}");

    private final Map<String, Golden> byKey;
    /** For each case, how often each of its faults has struck. */
    private final Map<String, int[]> struck = new HashMap<>();

    Props(List<Golden> cases) {
        byKey = cases.stream().collect(Collectors.toUnmodifiableMap(Golden::key, golden -> golden));
    }

    @Override
    public synchronized Optional<Reply> reply(String run, Job.ModelCall call) {
        Golden golden = byKey.get(run);
        List<Fault> faults = golden == null ? List.of() : golden.faults();
        for (int i = 0; i < faults.size(); i++) {
            Fault fault = faults.get(i);
            int[] counts = struck.computeIfAbsent(run, key -> new int[faults.size()]);
            if ((fault.model() == null || fault.model().equals(call.callee())) && counts[i] < fault.count()) {
                counts[i]++;
                return Optional.of(fault.reply(call));
            }
        }
        return Optional.empty();
    }

    @Override
    public Optional<JsonText> result(String run, Tool tool) {
        return canned(byKey.get(run), tool);
    }

    static Optional<JsonText> canned(@Nullable Golden asker, Tool tool) {
        return Optional.ofNullable(asker)
                .map(golden -> golden.toolResults().get(tool.name()))
                .or(() -> tool.effects().sideEffects() || tool.effects().approval()
                        ? Optional.of(DONE)
                        : Optional.empty());
    }

    /** A fault that never struck has tested nothing. */
    synchronized List<Fault> unused(Golden golden) {
        int[] counts = struck.getOrDefault(golden.key(), new int[golden.faults().size()]);
        return IntStream.range(0, counts.length)
                .filter(i -> counts[i] == 0)
                .mapToObj(golden.faults()::get)
                .toList();
    }
}
