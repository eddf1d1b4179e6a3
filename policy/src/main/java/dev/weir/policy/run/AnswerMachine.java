package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Chore;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.memory.Chores;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage.Classified;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gets one checked answer out of Calls: a draft, then repairs and corrections, then the critic. */
final class AnswerMachine {
    /** An Answer after a step: still going, {@code accepted}, or stopped. */
    record Progress(
            Answer answer,
            @Nullable Accepted accepted,
            @Nullable Stop stop) {}

    record Accepted(Draft draft, List<String> flags) {}

    private final Scope scope;
    private final CallMachine calls;

    AnswerMachine(Scope scope) {
        this.scope = scope;
        this.calls = new CallMachine(scope);
    }

    /** Carries on from a step of the Answer's Call. */
    Progress follow(Answer answer, CallMachine.Progress step) {
        Answer moved = answer.with(step.call());
        return step.stop() == null ? new Progress(moved, null, null) : stopped(moved, step.stop());
    }

    Progress classified(Answer before, Classified reply) {
        Outcome outcome = reply.outcome();
        if (before.call().aim().purpose() == Purpose.RECALL) {
            return recalled(before, reply);
        }
        if (outcome == Outcome.SUCCESS) {
            return passed(before, reply);
        }
        if (outcome == Outcome.CRITIC_REJECTED) {
            return rejectedByCritic(before, reply);
        }
        Answer answer = reply.draft() == null ? before : keep(before, reply.draft());
        Call call = answer.call();
        var recovery = new Recovery(scope, call, reply);
        if (reply.circumstance() == Reply.Circumstance.SCHEMA_REFUSED
                && !call.triesHere().lessons().schemaInPrompt()) {
            return follow(answer, recovery.withSchemaInPrompt());
        }
        if (overreached(call, outcome)) {
            return stopped(answer, new Stop(Stop.Exit.TRIAGE, FailureReason.TRUNCATED));
        }
        // The task's choices are about its own models' answers, not about a critic's.
        Reaction reaction = switch (call.aim().purpose()) {
            case CRITIQUE -> Reaction.byDefault(outcome);
            // A database that is away is no fault of the model's, and is worth as many tries as one.
            case MEMORISE -> outcome == Outcome.UNKNOWN_FAILURE ? Reaction.RETRY : Reaction.byDefault(outcome);
            default -> Reaction.to(outcome, scope.task());
        };
        FailureReason reason = FailureReason.of(outcome);
        return switch (reaction) {
            case RETRY -> follow(answer, recovery.retry());
            case RETRY_ONCE -> follow(answer, recovery.retryOnce());
            case SLOW_DOWN -> follow(answer, recovery.slowDown());
            case STAND_OFF -> follow(answer, recovery.standOff());
            case MAKE_ROOM -> follow(answer, recovery.makeRoom());
            case NEXT_STAGE -> follow(answer, recovery.nextStage());
            case REPAIR, CORRECT ->
                reply.draft() == null ? follow(answer, recovery.retryOnce()) : correct(answer, reply.draft());
            case TRIAGE -> stopped(answer, new Stop(Stop.Exit.TRIAGE, reason));
            case DEGRADE -> stopped(answer, new Stop(Stop.Exit.DEGRADE, reason));
            case DLQ -> stopped(answer, new Stop(Stop.Exit.DLQ, reason));
            case ACCEPT -> throw new IllegalStateException("The matrix accepts " + outcome);
        };
    }

    /** The final answer has its own corrections. */
    Progress reduce(Answer answer) {
        scope.dossier().dropDrafts(answer.drafts());
        return open(new Answer(answer.call(), 0, 0), Purpose.DRAFT, Trail.REDUCER);
    }

    /** It has one try, since the request is answered without it rather than late. */
    private Progress recalled(Answer answer, Classified reply) {
        JsonText facts = reply.product();
        if (facts != null && scope.execution().nature().remembers()) {
            scope.dossier()
                    .keep(scope.dossier()
                            .memory(scope.execution())
                            .with(facts.tree()
                                    .valueStream()
                                    .map(JsonNode::asText)
                                    .toList()));
        }
        return reply.draft() == null
                ? open(answer, Purpose.DRAFT, answer.call().aim().startAt())
                : checked(answer, reply.draft());
    }

    /** Whether the doubled output cap was more than the model takes, which is no fault of the request. */
    private static boolean overreached(Call call, Outcome outcome) {
        return outcome == Outcome.BAD_REQUEST && call.triesHere().lessons().outputCap() != null;
    }

    private Progress passed(Answer answer, Classified reply) {
        Call call = answer.call();
        if (call.aim().purpose() == Purpose.CRITIQUE) {
            List<String> flags = reply.errors().stream()
                    .map(issue -> "critic_minor: " + issue)
                    .toList();
            return new Progress(answer, new Accepted(latest(answer), flags), null);
        }
        return call.aim().purpose() == Purpose.MEMORISE
                ? new Progress(answer, new Accepted(Draft.of("", "", ""), List.of()), null)
                : checked(answer, requireNonNull(reply.draft()));
    }

    /** For a draft that has passed the code checks. */
    private Progress checked(Answer answer, Draft draft) {
        if (scope.execution().nature().chore() == Chore.FACTS
                && !Chores.facts(draft).isEmpty()) {
            return open(keep(answer, draft), Purpose.MEMORISE, null);
        }
        if (scope.task().critic() == null || draft.kind() == Draft.Kind.PROPOSAL) {
            return new Progress(answer, new Accepted(draft, List.of()), null);
        }

        return open(keep(answer, draft), Purpose.CRITIQUE, null);
    }

    private Progress rejectedByCritic(Answer answer, Classified reply) {
        if (latest(answer).kind() == Draft.Kind.SIMILAR) {
            return missed(answer);
        }
        Draft draft = latest(answer).rejected(Outcome.CRITIC_REJECTED, reply.errors());
        scope.dossier().keep(answer.drafts() - 1, draft);
        Task.Choice choice = scope.task().onOutcome().get(Outcome.CRITIC_REJECTED);
        if (choice == null) {
            return correct(answer, draft);
        }
        FailureReason reason = FailureReason.CRITIC_REJECTED;
        List<Stage> left = scope.chainFrom(draft.stage());
        return switch (choice) {
            case RETRY -> correct(answer, draft);
            case FALLBACK ->
                left.size() > 1
                        ? open(answer, Purpose.DRAFT, left.get(1).name())
                        : new Progress(answer, null, Stop.exhausted(reason));
            case TRIAGE -> new Progress(answer, null, new Stop(Stop.Exit.TRIAGE, reason));
            case DEGRADE -> new Progress(answer, null, new Stop(Stop.Exit.DEGRADE, reason));
            case DLQ -> new Progress(answer, null, new Stop(Stop.Exit.DLQ, reason));
        };
    }

    /** The answer to a like question that the critic has not passed is as good as none. */
    private Progress missed(Answer answer) {
        scope.dossier().dropDrafts(answer.drafts());
        return open(
                new Answer(answer.call(), 0, 0),
                Purpose.DRAFT,
                scope.execution().terms().modelProfile());
    }

    private Progress correct(Answer answer, Draft draft) {
        if (!scope.allowance().allowsCorrection(answer.corrections())) {
            return new Progress(answer, null, Stop.exhausted(FailureReason.of(draft.outcome())));
        }
        var counted = new Answer(answer.call(), answer.drafts(), answer.corrections() + 1);
        if (draft.outcome() != Outcome.INVALID_JSON) {
            return open(counted, Purpose.CORRECT, draft.stage());
        }
        // A failed repair may hold invented facts, so it is never the source for another.
        boolean delegated = scope.task().repairModel() != null
                && draft.repairable()
                && answer.call().aim().purpose() != Purpose.REPAIR;
        return open(counted, delegated ? Purpose.REPAIR : Purpose.REWRITE, draft.stage());
    }

    private Progress stopped(Answer answer, Stop stop) {
        return switch (answer.call().aim().purpose()) {
            case DRAFT, CORRECT, REWRITE, TOOL, MEMORISE -> new Progress(answer, null, stop);
            case RECALL -> open(answer, Purpose.DRAFT, answer.call().aim().startAt());
            // An answer that its critic did not see is neither passed nor thrown away.
            case CRITIQUE ->
                latest(answer).kind() == Draft.Kind.SIMILAR
                        ? missed(answer)
                        : new Progress(answer, null, new Stop(Stop.Exit.TRIAGE, stop.reason()));
            case REPAIR ->
                stop.exit() == Stop.Exit.TRIAGE
                        ? new Progress(answer, null, stop)
                        : open(answer, Purpose.REWRITE, latest(answer).stage());
        };
    }

    private Progress open(Answer answer, Purpose purpose, @Nullable String startAt) {
        Integer basis = purpose == Purpose.DRAFT ? null : answer.drafts() - 1;
        return follow(answer, calls.seek(answer.call().then(new Call.Aim(purpose, basis, startAt))));
    }

    private Answer keep(Answer answer, Draft draft) {
        scope.dossier().keep(answer.drafts(), draft);
        return new Answer(answer.call(), answer.drafts() + 1, answer.corrections());
    }

    private Draft latest(Answer answer) {
        return scope.dossier().draft(answer.drafts() - 1);
    }
}
