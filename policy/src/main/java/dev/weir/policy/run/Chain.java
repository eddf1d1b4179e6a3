package dev.weir.policy.run;

import dev.weir.policy.config.Model;
import dev.weir.policy.config.Task;
import dev.weir.policy.conversation.Prompts;
import dev.weir.policy.conversation.TokenBound;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Purpose;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.InvalidRequest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stages that one Call may use, as today's configuration has them, and what a call to each would cost. */
final class Chain {
    private final Scope scope;
    private final Call call;
    private final List<String> stages;

    Chain(Scope scope, Call call) {
        this.scope = scope;
        this.call = call;
        this.stages = stagesFor(scope.task(), call.aim());
    }

    private static List<String> stagesFor(Task task, Call.Aim aim) {
        return switch (aim.purpose()) {
            case CRITIQUE ->
                Stream.ofNullable(task.critic()).map(Task.Critic::model).toList();
            case REPAIR -> Stream.ofNullable(task.repairModel()).toList();
            case DRAFT, CORRECT, REWRITE -> {
                int start =
                        aim.startAt() == null ? 0 : Math.max(0, task.models().indexOf(aim.startAt()));
                yield task.models().subList(start, task.models().size());
            }
        };
    }

    boolean startsWith(String stage) {
        return stages.indexOf(stage) == 0;
    }

    /** The stages that are not spent, in order. */
    List<String> left() {
        return stages.stream().filter(stage -> !call.triesAt(stage).spent()).toList();
    }

    /** The stages that are left and fit the cost cap; only the first of them if the task would rather wait. */
    List<String> usable() {
        return left().stream()
                .filter(stage -> quote(stage).isPresent())
                .limit(scope.task().onUnavailable() == Task.OnUnavailable.WAIT ? 1 : Long.MAX_VALUE)
                .toList();
    }

    Optional<Quote> quote(String stage) {
        Model model = scope.config().models().get(stage);
        return model == null
                ? Optional.empty()
                : scope.allowance().quote(model, outputCap(stage, model), this::inputTokens);
    }

    @Nullable
    Draft basis() {
        Integer number = call.aim().basis();
        return number == null ? null : scope.dossier().draft(number);
    }

    private @Nullable Integer outputCap(String stage, Model model) {
        Integer doubled = call.triesAt(stage).outputCap();
        if (doubled != null) {
            return doubled;
        }
        Integer ofTask =
                call.aim().purpose() == Purpose.CRITIQUE ? null : scope.task().maxOutputTokens();
        return ofTask != null ? ofTask : model.maxOutputTokens();
    }

    private long inputTokens() {
        try {
            Content content = Content.of(scope.dossier().request());
            return TokenBound.of(Prompts.of(scope.task(), content, call.aim().purpose(), basis()));
        } catch (InvalidRequest e) {
            // The prompt has changed since intake. The executor will refuse it with no call.
            return 0;
        }
    }
}
