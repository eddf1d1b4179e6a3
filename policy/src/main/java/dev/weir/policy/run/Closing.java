package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.model.Result.Validation;
import dev.weir.model.ToolAction;
import dev.weir.model.TriageCase;
import dev.weir.policy.agent.Transcript;
import dev.weir.policy.alert.CensusMachine;
import dev.weir.policy.config.Chore;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.CacheMessage;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Payload;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Command;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.request.Content;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ends or pauses an execution, and gives up its session and its lead in the cache. */
record Closing(Config config, Turn turn, Execution execution, History history, int drafts) {
    Closing adding(Draft draft) {
        dossier().keep(drafts, draft);
        return new Closing(config, turn, execution, history, drafts + 1);
    }

    Closing withoutDrafts() {
        dossier().dropDrafts(drafts);
        return new Closing(config, turn, execution, history, 0);
    }

    RunState finish(Ending ending) {
        return finish(ending, null);
    }

    RunState degrade(Task.Degrade degrade, FailureReason reason) {
        JsonText value = degrade.output();
        String raw = value == null ? null : value.unquoted();
        return finish(new Ending(
                Status.DEGRADED,
                reason,
                requireNonNullElse(degrade.message(), Wording.of(reason)),
                new Ending.Output(null, null, false, value, raw, null),
                Validation.SKIPPED,
                List.of(),
                null,
                null));
    }

    RunState fail(FailureReason reason) {
        return finish(failure(reason));
    }

    RunState refuse(RunMessage.Refusal refusal) {
        return finish(Ending.failure(refusal.reason(), refusal.message()));
    }

    RunState approve(Draft draft, List<String> flags, Command command, String caseId) {
        diary().applied(command);
        return finish(Ending.success(draft, flags).decided(command.by(), caseId));
    }

    RunState reject(Command command, String caseId) {
        diary().applied(command);
        return finish(failure(FailureReason.REJECTED).decided(command.by(), caseId));
    }

    RunState cancel(Command command) {
        diary().applied(command);
        Ending ending = failure(FailureReason.CANCELLED).decided(command.by(), null);
        if (Command.TO_BE_RESUMED.equals(command.text())) {
            List<Result> forms = results(ending, dossier().payload().metadata(), transcript());
            // Only a replay can go on from its side effects.
            if (forms.getFirst().hadSideEffects()) {
                publisher().deadLettered(forms, dossier().payload(), transcript());
            }
        }
        return finish(ending);
    }

    /** Another request under an id in use. It gets no result, which would overwrite the first request's. */
    void conflict(Payload payload, @Nullable Transcript inherited) {
        Transcript steps = inherited != null ? inherited : new Transcript(execution.id(), List.of());
        publisher()
                .deadLettered(results(failure(FailureReason.DUPLICATE_ID), payload.metadata(), steps), payload, steps);
    }

    RunState openCase(FailureReason reason, List<String> flags, int serial) {
        if (execution.nature().chore() != null) {
            return fail(reason);
        }
        String caseId = announceCase(reason, flags, serial, null);
        return new RunState.InReview(
                execution.inCase(reason), history, caseId, turn.now(), drafts, flags, serial, null);
    }

    /** Gives the case's id. */
    String announceCase(FailureReason reason, List<String> flags, int serial, TriageCase.@Nullable ProposedCall call) {
        String caseId = execution.id() + "." + serial;
        var ending = new Ending(Status.TRIAGE, reason, Wording.IN_REVIEW, null, validation(), flags, caseId, null);
        List<Result> forms = results(ending, dossier().payload().metadata(), transcript());
        Result result = publisher().announced(forms);
        List<TriageCase.Answer> answers = IntStream.range(0, drafts)
                .mapToObj(dossier()::draft)
                .map(draft -> new TriageCase.Answer(draft.model(), draft.asWritten(), draft.outcome(), draft.errors()))
                .toList();
        JsonText input = Content.of(dossier().request()).input().json();
        Result bare = forms.getLast();
        publisher()
                .opened(List.of(
                        new TriageCase(result, input, answers, call),
                        new TriageCase(result, input, answers.subList(Math.max(0, drafts - 1), drafts), call),
                        new TriageCase(bare, null, List.of(), call),
                        new TriageCase(
                                bare,
                                null,
                                List.of(),
                                call == null
                                        ? null
                                        : new TriageCase.ProposedCall(
                                                call.tool(), null, call.idempotencyKey(), call.expiresAt()))));
        reached(Event.Type.CASE_OPENED, result);
        leaveCache(null);
        leaveSession();
        return caseId;
    }

    /** {@code answer} is for the cache. */
    RunState finish(Ending ending, CacheMessage.@Nullable Kept answer) {
        if (execution.nature().chore() != null) {
            return finishChore(ending);
        }
        Transcript transcript = transcript();
        JsonText metadata =
                execution.terms().hasMetadata() ? dossier().payload().metadata() : null;
        Result result;
        if (ending.status() == Status.FAILED) {
            List<Result> forms = results(ending, metadata, transcript);
            result = publisher().announced(forms);
            // Nobody wants a cancelled request replayed.
            if (ending.reason() != FailureReason.CANCELLED) {
                publisher().deadLettered(forms, dossier().payload(), transcript);
            }
        } else {
            result = result(
                    ending, metadata, transcript.actions(execution.terms().tenantId()));
            if (!publisher().answered(result)) {
                return finish(
                        Ending.failure(FailureReason.TOO_LARGE, "The result is too large for the results topic."));
            }
        }
        Task task = task();
        if (task != null && result.rawOutput() != null && ending.validation() == Validation.PASSED) {
            new Remembrance(task, turn, execution).answered(result.rawOutput());
        }
        // An answer that tells of a side effect would be a lie to the next who asks.
        leaveCache(
                result.actions().stream()
                                .allMatch(action -> action.status() == ToolAction.Status.OK && !action.sideEffects())
                        ? answer
                        : null);
        leaveSession();
        return end(result);
    }

    /** What a chore wrote is memory, so only its cost and its attempts go on a public topic. */
    private RunState finishChore(Ending ending) {
        Terms terms = execution.terms();
        if (execution.nature().chore() == Chore.SUMMARY) {
            turn.route(
                    RequestKey.of(terms.tenantId(), requireNonNull(terms.sessionId())),
                    new SessionMessage.Summarised(
                            terms.requestId(),
                            ending.output() == null ? null : ending.output().raw()));
        }
        return end(result(ending.withoutOutput(), null, List.of()));
    }

    private void reached(Event.Type type, Result result) {
        CensusMachine.count(config, turn, diary().reached(type, result), execution.pausedMs());
    }

    private RunState end(Result result) {
        reached(Event.Type.FINISHED, result);
        dossier().close(execution, history.trail(), drafts);
        return new RunState.Finished(execution.known(turn.now()), result.status() == Status.FAILED);
    }

    /** Hands the lead on, if the request had it. An answer is kept only under the definition that it was asked under. */
    private void leaveCache(CacheMessage.@Nullable Kept answer) {
        String key = execution.cacheKey();
        if (key != null) {
            Task task = task();
            CacheMessage.Kept kept = key.equals(Execution.cacheKey(task, execution.terms())) ? answer : null;
            turn.send(
                    Turn.Hop.CACHE,
                    key,
                    new CacheMessage.Leave(
                            turn.key(),
                            kept,
                            task == null ? 0 : task.keepAnswersFor().toMillis()));
            if (kept != null) {
                new Remembrance(requireNonNull(task), turn, execution).keep(kept.draft());
            }
        }
    }

    void leaveSession() {
        SessionMessage.Place place = execution.place();
        if (place != null) {
            turn.route(place.session(), new SessionMessage.Depart(place.number()));
        }
    }

    Transcript transcript() {
        return dossier().transcript(execution, history.trail());
    }

    private Ending failure(FailureReason reason) {
        return Ending.failure(reason, Wording.of(reason)).after(validation());
    }

    private Validation validation() {
        if (drafts == 0) {
            return Validation.SKIPPED;
        }
        return dossier().draft(drafts - 1).outcome() == Outcome.SUCCESS ? Validation.PASSED : Validation.FAILED;
    }

    /** A result that holds no output: whole, and then as small as it can be. */
    private List<Result> results(Ending ending, @Nullable JsonText metadata, Transcript transcript) {
        List<ToolAction> actions = transcript.actions(execution.terms().tenantId());
        return List.of(
                result(ending, metadata, actions),
                result(
                        ending,
                        null,
                        actions.stream().map(ToolAction::withoutArguments).toList()));
    }

    private Result result(Ending ending, @Nullable JsonText metadata, List<ToolAction> actions) {
        // An answer from the cache is known to have cost nothing, where costs are known at all.
        Ending.Output output = ending.output();
        Model author =
                output == null || !output.cached() ? null : config.models().get(output.model());
        History spent = author != null && author.price() != null ? history.priced() : history;
        return ending.result(task(), execution, spent, metadata, actions, turn.now());
    }

    private @Nullable Task task() {
        return config.task(execution.terms().taskType());
    }

    private Publisher publisher() {
        return new Publisher(config, turn, execution);
    }

    Dossier dossier() {
        return new Dossier(turn.rows());
    }

    private Diary diary() {
        return new Diary(turn, execution);
    }
}
