package dev.weir.policy.run;

import static java.util.Objects.requireNonNull;

import dev.weir.policy.config.Agent;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The models or tools that one Call may use, as today's configuration has them. */
final class Chain {
    private final Scope scope;
    private final Call call;
    private final List<Stage> stages;
    private final Quoter quoter;

    /** One model of one stage. */
    record Option(Stage stage, String model) {
        int weight() {
            return requireNonNull(stage.pool().get(model));
        }
    }

    Chain(Scope scope, Call call) {
        this.scope = scope;
        this.call = call;
        Task task = scope.task();
        this.stages = switch (call.aim().purpose()) {
            case CRITIQUE ->
                Stream.ofNullable(task.critic())
                        .map(critic -> Stage.of(critic.model()))
                        .toList();
            case REPAIR -> Stream.ofNullable(task.repairModel()).map(Stage::of).toList();
            case DRAFT, CORRECT, REWRITE -> authors(scope, call.aim().startAt());
            case TOOL ->
                scope.config().withFallback(requireNonNull(call.aim().startAt())).stream()
                        .map(tool -> Stage.of(tool.name()))
                        .toList();
            case RECALL, MEMORISE ->
                Stream.ofNullable(scope.config().vectors())
                        .map(vectors -> Stage.of(vectors.model()))
                        .toList();
        };
        this.quoter = new Quoter(scope, call);
    }

    /** Where the reducer fails, the planner's chain writes in its place. */
    private static List<Stage> authors(Scope scope, @Nullable String startAt) {
        List<Stage> chain = scope.chainFrom(startAt);
        Agent agent = scope.task().agent();
        return Trail.REDUCER.equals(startAt) && agent != null && agent.reducer() != null
                ? Stream.concat(
                                Stream.of(
                                        new Stage(Trail.REDUCER, Map.of(agent.reducer(), 1), null, null, null, false)),
                                chain.stream())
                        .toList()
                : chain;
    }

    Quoter quoter() {
        return quoter;
    }

    boolean startsWith(String stage) {
        return !stages.isEmpty() && stages.getFirst().name().equals(stage);
    }

    boolean isSpent() {
        return stages.stream()
                .allMatch(stage ->
                        stage.pool().keySet().stream().allMatch(model -> call.isDoneWith(stage.name(), model)));
    }

    /** What is not spent and fits the request's cost cap, in order; only of one stage if the task would rather wait. */
    List<Option> usable() {

        List<Option> options = new ArrayList<>();
        for (Stage stage : stages) {
            if (!options.isEmpty() && scope.waitsForStage(call)) {
                break;
            }
            for (String model : stage.pool().keySet()) {
                var option = new Option(stage, model);
                if (!call.isDoneWith(stage.name(), model) && quoter.isAffordable(option)) {
                    options.add(option);
                }
            }
        }
        return options;
    }

    /** The Call's own stage if it can stay there, else the first; and there a model by weight, other than the last. */
    Option choose(List<Option> open) {
        Stage stage = preferringCurrent(open).orElseThrow().stage();
        List<Option> pool =
                open.stream().filter(option -> option.stage().equals(stage)).toList();
        if (pool.size() == 1) {
            return pool.getFirst();
        }
        Call.Made last = call.last();
        List<Option> others = pool.stream()
                .filter(option -> last == null || !option.model().equals(last.model()))
                .toList();
        int draw = scope.turn()
                .random()
                .nextInt(others.stream().mapToInt(Option::weight).sum());
        for (Option option : others) {
            draw -= option.weight();
            if (draw < 0) {
                return option;
            }
        }
        throw new AssertionError("The draw is below the sum of the weights.");
    }

    /** Empty if the model is no longer of use. */
    Optional<Option> at(String model) {
        return preferringCurrent(
                usable().stream().filter(option -> option.model().equals(model)).toList());
    }

    private Optional<Option> preferringCurrent(List<Option> options) {
        return options.stream()
                .filter(option -> option.stage().name().equals(call.stage()))
                .findFirst()
                .or(() -> options.stream().findFirst());
    }
}
