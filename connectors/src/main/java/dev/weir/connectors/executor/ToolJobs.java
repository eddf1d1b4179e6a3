package dev.weir.connectors.executor;

import dev.weir.connectors.tool.ToolClient;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.check.ToolCallCheck;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.request.Content;
import io.vertx.core.Future;
import java.util.List;

/** Makes calls to tools. Each is checked once more, since a fallback, a replay or a new configuration may hold it to other rules. */
final class ToolJobs {
    private final Config config;
    private final ToolClient tools;
    private final Staging staging;
    private final Workers workers;

    ToolJobs(Config config, ToolClient tools, Staging staging, Workers workers) {
        this.staging = staging;
        this.config = config;
        this.tools = tools;
        this.workers = workers;
    }

    void start(String run, Job.ToolUse job, Try attempt) {
        Tool tool = config.tools().get(job.callee());
        if (tool == null) {
            attempt.uncalled(Outcome.MODEL_UNAVAILABLE, "The tool is no longer configured.");
            return;
        }
        workers.check(tool.name(), () -> faults(tool, job, attempt), faults -> {
            if (!faults.isEmpty()) {
                attempt.uncalled(Outcome.INVALID_TOOL_CALL, String.join("; ", faults));
            } else if (attempt.begin(tool.timeout())) {
                Future<ToolReply> replied = staging.result(run, tool)
                        .map(body -> Future.succeededFuture(tools.staged(tool, body)))
                        .orElseGet(() -> tools.call(tool, job.call(), attempt.timeoutMs()));
                replied.onSuccess(reply -> {
                    attempt.replied();
                    workers.execute(() ->
                            attempt.answer(reply.asReply(), reply.envelope().json()));
                });
            }
        });
    }

    private List<String> faults(Tool tool, Job.ToolUse job, Try attempt) {
        try {
            var call = new Part.ToolCall("", tool.name(), job.call().arguments().text(), null);
            return ToolCallCheck.judge(
                            List.of(call),
                            List.of(tool),
                            job.request() == null
                                    ? null
                                    : Content.of(job.request()).input(),
                            config.limits().maxDepth())
                    .errors();
        } catch (RuntimeException | StackOverflowError e) {
            attempt.log().error("A check failed", e);
            return List.of("The arguments could not be checked.");
        }
    }
}
