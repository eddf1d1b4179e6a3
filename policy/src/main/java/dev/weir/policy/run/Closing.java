package dev.weir.policy.run;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Event;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.model.Result.Validation;
import dev.weir.model.TriageCase;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.CacheMessage;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Payload;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Command;
import dev.weir.policy.request.Content;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ends or pauses an execution. */
record Closing(Config config, Turn turn, Execution execution, History history, int drafts) {
    Closing adding(Draft draft) {
        dossier().keep(drafts, draft);
        return new Closing(config, turn, execution, history, drafts + 1);
    }

    RunState succeed(CacheMessage.Kept answer) {
        return finish(Ending.success(answer.draft(), answer.flags()), answer);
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
        return finish(failure(FailureReason.CANCELLED).decided(command.by(), null));
    }

    /** Another request under an id in use. It gets no result, which would overwrite the first request's. */
    void conflict(Payload payload) {
        deadLetter(failure(FailureReason.DUPLICATE_ID), payload);
    }

    RunState openCase(FailureReason reason, List<String> flags, int serial) {
        String caseId = execution.id() + "." + serial;
        var ending = new Ending(Status.TRIAGE, reason, Wording.IN_REVIEW, null, validation(), flags, caseId, null);
        Payload payload = dossier().payload();
        Result result = announce(ending, payload.metadata());
        List<TriageCase.Answer> answers = IntStream.range(0, drafts)
                .mapToObj(dossier()::draft)
                .map(draft -> new TriageCase.Answer(
                        draft.model(),
                        draft.toolCalls() == null ? draft.text() : draft.shown(),
                        draft.outcome(),
                        draft.errors()))
                .toList();
        JsonText input = Content.of(dossier().request()).input().json();
        List<TriageCase> forms = List.of(
                new TriageCase(result, input, answers),
                new TriageCase(result, input, answers.subList(Math.max(0, drafts - 1), drafts)),
                new TriageCase(result(ending, null), null, List.of()));
        publisher().opened(forms);
        diary().reached(Event.Type.CASE_OPENED, result);

        leaveCache(null);
        return new RunState.InReview(execution, history, caseId, turn.now(), drafts, flags, serial, null);
    }

    private RunState finish(Ending ending, CacheMessage.@Nullable Kept answer) {
        JsonText metadata =
                execution.terms().hasMetadata() ? dossier().payload().metadata() : null;
        Result result = result(ending, metadata);
        if (ending.status() == Status.FAILED) {
            result = announce(ending, metadata);
            // Nobody wants a cancelled request replayed.
            if (ending.reason() != FailureReason.CANCELLED) {
                deadLetter(ending, dossier().payload());
            }
        } else if (!publisher().answered(result)) {
            return finish(Ending.failure(FailureReason.TOO_LARGE, "The result is too large for the results topic."));
        }
        diary().reached(Event.Type.FINISHED, result);
        leaveCache(answer);
        dossier().close(drafts);
        return new RunState.Finished(execution.known(turn.now()), ending.status() == Status.FAILED);
    }

    /** Hands the lead on, if the request had it. An answer is kept only under the definition that it was asked under. */
    private void leaveCache(CacheMessage.@Nullable Kept answer) {
        String key = execution.cacheKey();
        if (key != null) {
            Task task = task();
            boolean keep = task != null && key.equals(Execution.cacheKey(task, execution.terms()));
            turn.send(
                    Turn.Hop.CACHE,
                    key,
                    new CacheMessage.Leave(
                            turn.key(),
                            keep ? answer : null,
                            task == null ? 0 : task.keepAnswersFor().toMillis()));
        }
    }

    /** Publishes a result that holds no output. */
    private Result announce(Ending ending, @Nullable JsonText metadata) {
        return publisher().announced(List.of(result(ending, metadata), result(ending, null)));
    }

    private void deadLetter(Ending ending, Payload payload) {
        publisher().deadLettered(result(ending, payload.metadata()), result(ending, null), payload);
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

    private Result result(Ending ending, @Nullable JsonText metadata) {
        // An answer from the cache is known to have cost nothing, where costs are known at all.
        Ending.Output output = ending.output();
        Model author =
                output == null || !output.cached() ? null : config.models().get(output.model());
        History spent = author != null && author.price() != null ? history.priced() : history;
        return ending.result(task(), execution, spent, metadata, turn.now());
    }

    private @Nullable Task task() {
        return config.tasks().get(requireNonNullElse(execution.terms().taskType(), ""));
    }

    private Publisher publisher() {
        return new Publisher(config, turn, execution);
    }

    private Dossier dossier() {
        return new Dossier(turn.rows());
    }

    private Diary diary() {
        return new Diary(turn, execution);
    }
}
