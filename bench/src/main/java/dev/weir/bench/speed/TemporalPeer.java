package dev.weir.bench.speed;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.RetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;

/**
 * Temporal, with one workflow of one activity for each request. The client shares a process with the worker, so the
 * server hands it both the workflow and the activity eagerly, with no trip through a task queue.
 */
public final class TemporalPeer {
    private static final String TASK_QUEUE = "extract";
    private static final Duration CALL_TIMEOUT = Duration.ofMinutes(1);
    /** A retry would hide a failure, which must fail the trial. */
    private static final RetryOptions ONCE =
            RetryOptions.newBuilder().setMaximumAttempts(1).build();

    @WorkflowInterface
    public interface Extractor {
        @WorkflowMethod
        String extract(String prompt);
    }

    @ActivityInterface
    public interface Model {
        String ask(String prompt);
    }

    public static final class WithActivity implements Extractor {
        @Override
        public String extract(String prompt) {
            var options = ActivityOptions.newBuilder()
                    .setStartToCloseTimeout(CALL_TIMEOUT)
                    .setRetryOptions(ONCE)
                    .build();
            return Workflow.newActivityStub(Model.class, options).ask(prompt);
        }
    }

    public static final class WithLocalActivity implements Extractor {
        @Override
        public String extract(String prompt) {
            var options = LocalActivityOptions.newBuilder()
                    .setStartToCloseTimeout(CALL_TIMEOUT)
                    .setRetryOptions(ONCE)
                    .build();
            return Workflow.newLocalActivityStub(Model.class, options).ask(prompt);
        }
    }

    private TemporalPeer() {}

    static Service start(Assignment assignment, Class<? extends Extractor> workflow) {
        var server = WorkflowServiceStubsOptions.newBuilder()
                .setTarget(Loopback.HOST + ":" + assignment.serverPort())
                .build();
        var client = WorkflowClient.newInstance(WorkflowServiceStubs.newServiceStubs(server));
        var workers = WorkerFactory.newInstance(client);
        Worker worker = workers.newWorker(TASK_QUEUE);
        worker.registerWorkflowImplementationTypes(workflow);
        Model model = assignment.newCall()::await;
        worker.registerActivitiesImplementations(model);
        workers.start();

        var options = WorkflowOptions.newBuilder()
                .setTaskQueue(TASK_QUEUE)
                .setDisableEagerExecution(false)
                .build();
        return new DirectService(
                assignment.concurrency(),
                prompt -> client.newWorkflowStub(Extractor.class, options).extract(prompt));
    }
}
