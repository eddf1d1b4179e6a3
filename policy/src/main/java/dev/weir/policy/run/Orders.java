package dev.weir.policy.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.model.Json;
import dev.weir.policy.agent.ToolRequest;
import dev.weir.policy.agent.Transcript;
import dev.weir.policy.agent.Use;
import dev.weir.policy.check.Checks;
import dev.weir.policy.config.Chore;
import dev.weir.policy.memory.Chores;
import dev.weir.policy.memory.Keepsake;
import dev.weir.policy.memory.Recollection;
import dev.weir.policy.protocol.AttemptId;
import dev.weir.policy.protocol.Briefing;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Permit;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.request.Content;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes down what a Call asks of an executor. */
record Orders(Scope scope, Call call) {
    Job job(Call.Flight flight) {
        Permit permit = flight.permit();
        Allowance allowance = scope.allowance();
        var timing = new Job.Timing(
                permit.notBefore(),
                permit.startBy(),
                allowance.deadline(),
                call.aim().purpose() == Purpose.RECALL
                        ? Math.max(1, allowance.recallMs(scope.now()))
                        : allowance.allowedMs());
        AttemptId id = scope.id(call);
        Execution execution = scope.execution();
        return switch (call.aim().purpose()) {
            case DRAFT, CORRECT, REWRITE, REPAIR, CRITIQUE ->
                new Job.ModelCall(
                        id,
                        scope.task().name(),
                        requireNonNull(call.stage()),
                        permit.model(),
                        scope.dossier().request(),
                        briefing(),
                        flight.quote().outputCap(),
                        call.triesHere().lessons().schemaInPrompt(),
                        timing);
            case TOOL -> toolUse(permit.model(), timing);
            case RECALL ->
                new Job.Recall(
                        id,
                        permit.model(),
                        execution.cause(),
                        scope.dossier().request(),
                        new Remembrance(scope.task(), scope.turn(), execution).scope(),
                        timing);
            case MEMORISE -> new Job.Memorise(id, permit.model(), execution.cause(), facts(), keepsake(), timing);
        };
    }

    Briefing briefing() {
        Trail trail = scope.history().trail();
        Execution execution = scope.execution();
        Recollection memory = scope.dossier().memory(execution);
        return new Briefing(
                call.aim().purpose(),
                basis(),
                execution.note(),
                scope.dossier().transcript(execution, trail).steps(),
                trail.withheld(),
                trail.reducing(),
                memory.equals(Recollection.NONE) ? null : memory);
    }

    /** The most tokens that its embedding can be billed. No token is shorter than a byte. */
    long embeddingBound() {
        List<String> texts = call.aim().purpose() == Purpose.RECALL
                ? List.of(Content.of(scope.dossier().request()).question(scope.task()))
                : Stream.concat(facts().stream(), Stream.ofNullable(keepsake()).map(Keepsake::question))
                        .toList();
        return texts.stream()
                .mapToLong(text -> text.getBytes(UTF_8).length + 8L)
                .sum();
    }

    Use use() {
        return scope.dossier()
                .lastStep(scope.history().trail())
                .uses()
                .get(requireNonNull(call.aim().basis()));
    }

    private Job toolUse(String tool, Job.Timing timing) {
        Terms terms = scope.execution().terms();
        Use use = use();
        String key = Transcript.idempotencyKey(
                terms.tenantId(),
                scope.execution().firstId(),
                scope.history().trail().steps() - 1,
                requireNonNull(call.aim().basis()),
                use);
        boolean readsInput = requireNonNull(scope.config().tools().get(tool)).rules().stream()
                .anyMatch(rule -> rule.check().mentions(Checks.INPUT));
        return new Job.ToolUse(
                scope.id(call),
                tool,
                new ToolRequest(
                        use.arguments(), key, terms.requestId(), terms.tenantId(), terms.userId(), terms.sessionId()),
                readsInput ? scope.dossier().request() : null,
                timing);
    }

    private List<String> facts() {
        Draft found = basis();
        return found == null ? List.of() : Chores.facts(found);
    }

    private @Nullable Keepsake keepsake() {
        return scope.execution().nature().chore() == Chore.KEEP
                ? Json.read(
                        Content.of(scope.dossier().request())
                                .input()
                                .json()
                                .text()
                                .getBytes(UTF_8),
                        Keepsake.class)
                : null;
    }

    private @Nullable Draft basis() {
        Integer number = call.aim().basis();
        return number == null ? null : scope.dossier().draft(number);
    }
}
