package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.weir.model.Json;
import dev.weir.policy.agent.Use;
import dev.weir.policy.config.Tool;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.CacheMessage;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Terms;
import java.util.Arrays;
import java.util.List;

/** Keeps tools' results in the cache's machines. A tool is told whose request it serves, so a result stays with that user and session. */
record ToolCache(Turn turn, Execution execution) {
    void ask(Tool tool, Use use, AttemptId id) {
        turn.send(
                Turn.Hop.CACHE,
                key(tool, use),
                new CacheMessage.LookUp(
                        turn.key(), id, requireNonNull(tool.cacheTtl()).toMillis(), false));
    }

    void keep(Tool tool, Use use) {
        if (tool.cacheTtl() != null) {
            var kept = new CacheMessage.Kept(
                    Draft.of(
                            tool.name(),
                            tool.name(),
                            requireNonNull(use.envelope()).text()),
                    List.of());
            turn.send(
                    Turn.Hop.CACHE,
                    key(tool, use),
                    new CacheMessage.Leave(turn.key(), kept, tool.cacheTtl().toMillis()));
        }
    }

    private String key(Tool tool, Use use) {
        Terms terms = execution.terms();
        return Hashing.sha256()
                .hashBytes(Json.bytes(Arrays.asList(
                        terms.tenantId(), terms.userId(), terms.sessionId(), tool.name(), use.arguments())))
                .toString();
    }
}
