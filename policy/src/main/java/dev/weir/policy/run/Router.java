package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.weir.model.Attempt;
import dev.weir.model.FailureReason;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.Envelope;
import dev.weir.policy.agent.Step;
import dev.weir.policy.agent.Transcript;
import dev.weir.policy.agent.Use;
import dev.weir.policy.config.Agent;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Task;
import dev.weir.policy.config.Tool;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.run.RunState.Acting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes the calls of an agent's latest step to their tools, within one turn.
 *
 * <p>Calls that only read run side by side. Any other runs alone and in the planner's order, so nothing is in flight when
 * the Run pauses for a person.
 */
final class Router {
    private final Config config;
    private final Turn turn;
    private final Execution execution;
    private final Dossier dossier;
    private final @Nullable Task task;
    private final Map<Integer, Call> running = new TreeMap<>();
    private History history;
    private int serial;
    private RunMessage.@Nullable Command cancel;
    private @Nullable FailureReason stop;
    private @Nullable Step step;

    Router(Config config, Turn turn, Acting state) {
        this.config = config;
        this.turn = turn;
        this.execution = state.execution();
        this.dossier = new Dossier(turn.rows());
        this.task = config.task(execution.terms().taskType());
        this.history = state.history();
        this.serial = state.serial();
        this.cancel = state.cancel();
        this.stop = task == null ? FailureReason.UNKNOWN_TASK : state.stop();
        state.calls().forEach(this::keep);
    }

    /** For a Run that has no call out. */
    Router(Config config, Turn turn, Execution execution, History history, int serial) {
        this(config, turn, new Acting(execution, history, serial, List.of(), null, null));
    }

    /** Starts what can start, and gives the Run's next state. */
    RunState carryOn() {
        while (running.isEmpty() && !isEnding()) {
            int next = Iterables.indexOf(step().uses(), Use::awaitsResult);
            if (next < 0) {
                return Work.begin(config, turn, execution, history, serial);
            }
            Optional<FailureReason> question = startFrom(next);
            if (question.isPresent()) {
                int subject = Iterables.indexOf(step().uses(), Use::awaitsResult);
                return Approval.open(closing(), question.get(), serial, subject, use(subject));
            }
        }
        if (isEnding()) {
            // What a job or a budget is about to answer must be settled first.
            List.copyOf(running.values()).stream()
                    .filter(call -> call.position().flight() == null)
                    .forEach(call -> drop(Holdings.release(turn, call)));
        }
        if (!running.isEmpty()) {
            return new Acting(execution, history, serial, List.copyOf(running.values()), cancel, stop);
        }
        if (cancel != null) {
            return closing().cancel(cancel);
        }
        return task == null
                ? closing().fail(FailureReason.UNKNOWN_TASK)
                : new Routing(task, closing(), serial).giveUp(Stop.exhausted(requireNonNull(stop)));
    }

    RunState commanded(RunMessage.Command command) {
        if (new Diary(turn, execution).takesCancellation(command, cancel)) {
            cancel = command;
        }
        return carryOn();
    }

    /** Starts the calls that may run together. Gives a reason if a person must see the first one instead. */
    private Optional<FailureReason> startFrom(int first) {
        for (int index = first; index < step().uses().size() && !isEnding(); index++) {
            Use use = use(index);
            if (!use.awaitsResult()) {
                continue;
            }
            Agent agent = requireNonNull(task).agent();
            List<Tool> tools =
                    agent != null && agent.tools().contains(use.call().name())
                            ? config.withFallback(use.call().name())
                            : List.of();
            boolean alone = use.state() == Use.State.UNKNOWN || !tools.stream().allMatch(Tool::isLight);
            if (alone && !running.isEmpty()) {
                break;
            }
            if (use.state() == Use.State.UNKNOWN) {
                return Optional.of(lastFailure());
            }
            if (tools.isEmpty()) {
                record(index, use.failed("unknown_tool", "The tool no longer exists."));
            } else if (tools.getFirst().effects().sideEffects() && transcript().hasJustDone(use)) {
                record(
                        index,
                        use.failed("already_done", "The same call has already succeeded, so it was not made again."));
            } else if (alone
                    && use.approvedBy() == null
                    && (tools.getFirst().effects().approval() || transcript().hasAbandoned(use))) {
                stop = scope().allowance().forbidsCall(turn.now()).orElse(null);
                return stop == null ? Optional.of(FailureReason.APPROVAL_REQUIRED) : Optional.empty();
            } else {
                start(index, use, tools.getFirst());
            }
            if (alone) {
                break;
            }
        }
        return Optional.empty();
    }

    private void start(int index, Use use, Tool tool) {
        Call call = Call.first(new Call.Aim(Purpose.TOOL, index, tool.name()), serial);
        if (tool.cacheTtl() != null) {
            new ToolCache(turn, execution).ask(tool, use, execution.idOf(call));
            keep(call.at(Call.Position.of(Call.Phase.CONSULTING, Machine.NEVER, List.of())));
        } else {
            Use.Ran ran = use.ran();
            follow(new CallMachine(scope()).seek(ran != null && ran.doubted() ? keptTo(ran.tool(), call) : call));
        }
    }

    /** Carries on from a step of one call. */
    void follow(CallMachine.Progress progress) {
        Call call = progress.call();
        Stop stopped = progress.stop();
        if (stopped == null) {
            keep(call);
            return;
        }
        drop(call);
        int index = requireNonNull(call.aim().basis());
        Use use = use(index);
        if (use.isDoubted()) {
            record(index, use.in(Use.State.UNKNOWN, use.envelope()));
            return;
        }
        // A call that has no answer yet stays pending, for a replay to make.
        stop = stopped.reason() == FailureReason.BUDGET_EXCEEDED
                ? stopped.reason()
                : scope().allowance().forbidsCall(turn.now()).orElse(null);
        if (stop != null) {
            return;
        }
        Optional<JsonText> fewer = Optional.ofNullable(
                        config.tools().get(use.call().name()))
                .filter(tool -> use.ran() != null)
                .flatMap(tool -> tool.requiredOnly(use.arguments()));
        if (fewer.isPresent()) {
            record(index, use.with(fewer.get()).in(Use.State.PENDING, use.envelope()));
            follow(new CallMachine(scope()).seek(call.then(call.aim())));
        } else {
            record(
                    index,
                    use.envelope() != null
                            ? use.in(Use.State.FAILED, use.envelope())
                            : use.failed("unavailable", "The tool takes no calls for now."));
        }
    }

    Use use(int index) {
        return step().uses().get(index);
    }

    /** A result for which the transcript has no room is kept without its data. */
    void record(int index, Use use) {
        int room = config.limits().transcriptBytes()
                - history.trail().bytes()
                + use(index).bytes();
        JsonText envelope = use.envelope();
        Use kept = use.bytes() <= room || envelope == null
                ? use
                : use.in(use.state(), Envelope.of(envelope).emptied().json());
        history = history.along(history.trail().grown(kept.bytes() - use(index).bytes()));
        step = step().with(index, kept);
        dossier.keep(history.trail().steps() - 1, step);
    }

    Call keptTo(String tool, Call call) {
        return call.keptTo(
                tool,
                config.withFallback(requireNonNull(call.aim().startAt())).stream()
                        .map(Tool::name)
                        .toList());
    }

    void keep(Call call) {
        running.put(requireNonNull(call.aim().basis()), call);
    }

    void drop(Call call) {
        running.remove(call.aim().basis());
        serial = Math.max(serial, call.serial() + 1);
    }

    void billed(History latest) {
        history = latest;
    }

    boolean isEnding() {
        return cancel != null || stop != null;
    }

    Scope scope() {
        return new Scope(turn, config, requireNonNull(task), execution, history);
    }

    private FailureReason lastFailure() {
        return Streams.findLast(history.attempts().stream())
                .map(Attempt::outcome)
                .filter(outcome -> outcome != Outcome.SUCCESS)
                .map(FailureReason::of)
                .orElse(FailureReason.LOST);
    }

    private Step step() {
        if (step == null) {
            step = dossier.lastStep(history.trail());
        }
        return step;
    }

    private Transcript transcript() {
        return dossier.transcript(execution, history.trail());
    }

    private Closing closing() {
        return new Closing(config, turn, execution, history, 0);
    }
}
