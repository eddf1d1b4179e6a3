package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.Envelope;
import dev.weir.policy.agent.Use;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.CacheMessage;
import dev.weir.policy.protocol.RunMessage.Classified;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One turn of a Run for one of its tool calls: the matrix for tools. */
final class ToolWork extends CallTurn {
    private final Router router;
    private final int index;

    ToolWork(Config config, Turn turn, RunState.Acting state, Call call) {
        super(config, turn, state.execution(), state.history(), call);
        this.router = new Router(config, turn, state);
        this.index = requireNonNull(call.aim().basis());
    }

    RunState recalled(CacheMessage.@Nullable Kept kept) {
        if (kept == null) {
            return step(call, CallMachine::seek);
        }
        router.record(
                index,
                router.use(index).in(Use.State.OK, new JsonText(kept.draft().text())));
        router.drop(call);
        return router.carryOn();
    }

    @Override
    RunState with(Call changed) {
        router.keep(changed);
        return router.carryOn();
    }

    @Override
    RunState step(Call holding, BiFunction<CallMachine, Call, CallMachine.Progress> move) {
        if (router.isEnding()) {
            router.drop(Holdings.release(turn, holding));
        } else {
            router.follow(move.apply(new CallMachine(router.scope()), holding));
        }
        return router.carryOn();
    }

    @Override
    RunState replied(History billed, Classified reply) {
        router.billed(billed);
        String name = call.flight().permit().model();
        Tool tool = config.tools().get(name);
        // A tool that has left the configuration is taken for the worst that it may have been.
        boolean sideEffects = tool == null || tool.effects().sideEffects();
        boolean repeatable = tool != null && tool.effects().idempotent();
        Use before = router.use(index);
        boolean doubted = before.isDoubted()
                || (reply.circumstance() == Reply.Circumstance.UNANSWERED && (sideEffects || !repeatable));
        Use use = outcome(before, new Use.Ran(name, sideEffects, doubted), reply);
        router.record(index, use);
        if (use.state() == Use.State.OK
                && tool != null
                && name.equals(use.call().name())) {
            new ToolCache(turn, execution).keep(tool, use);
        }
        if (use.state() == Use.State.OK || router.isEnding() || (use.state() == Use.State.UNKNOWN && !repeatable)) {
            router.drop(call);
        } else {
            // No other tool knows the idempotency key of one that may have acted.
            router.follow(recover(use.state() == Use.State.UNKNOWN ? router.keptTo(name, call) : call, reply));
        }
        return router.carryOn();
    }

    private static Use outcome(Use use, Use.Ran ran, Classified reply) {
        JsonText envelope = reply.product() != null
                ? reply.product()
                : Envelope.failed(ran.tool(), reply.outcome().label(), String.join("; ", reply.errors()))
                        .json();
        if (reply.circumstance() == Reply.Circumstance.NEVER_SENT) {
            return use.in(use.state(), envelope);
        }
        Use made = use.ranAs(ran);
        if (reply.outcome() == Outcome.SUCCESS) {
            return made.in(Use.State.OK, envelope);
        }
        if (ran.doubted()) {
            // A later refusal may only mean that the first call is still at work.
            return made.in(Use.State.UNKNOWN, envelope);
        }
        return made.in(reply.outcome() == Outcome.BAD_REQUEST ? Use.State.FAILED : Use.State.PENDING, envelope);
    }

    private CallMachine.Progress recover(Call flying, Classified reply) {
        var recovery = new Recovery(router.scope(), flying, reply);
        return switch (reply.outcome()) {
            case PROVIDER_ERROR, TIMEOUT, LOST, UNKNOWN_FAILURE -> recovery.retry();
            case RATE_LIMIT -> recovery.slowDown();
            case AUTH, MODEL_UNAVAILABLE -> recovery.nextStage();
            // The tool has had its say on these arguments, and it is for the planner to hear.
            default ->
                new CallMachine.Progress(
                        flying.failed(reply.outcome()), Stop.exhausted(FailureReason.of(reply.outcome())));
        };
    }
}
