package dev.weir.connectors.executor;

import com.google.common.primitives.Ints;
import dev.weir.model.Outcome;
import dev.weir.policy.check.Judge;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Headroom;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.request.Content;
import dev.weir.policy.request.Intake;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The checks that are jobs of their own: of an answer that a person approved, and of a request that is slow to check. */
final class CheckJobs {
    private static final int MOST_UNVETTED_PER_TASK = 256;

    private final Config config;
    private final Workers workers;
    private final Intake intake;
    private final Map<String, Semaphore> vettingRoom = new ConcurrentHashMap<>();

    CheckJobs(Config config, Workers workers) {
        this.config = config;
        this.workers = workers;
        this.intake = new Intake(config);
    }

    void check(Job.OutputCheck check, JobLog log, Consumer<Message> answer) {
        workers.check(
                lane(check.task()), () -> new RunMessage.Checked(check.id(), checked(check, log)), answer::accept);
    }

    /** No desk has admitted it, so it is given back when its task has its share of the executor. */
    void vet(Job.Vet vet, Consumer<Message> answer) {
        String lane = lane(vet.task());
        int share = Ints.saturatedCast(Headroom.ofThisProcess().unvettedBytesPerTask());
        int weight = Math.clamp(vet.request().length, share / MOST_UNVETTED_PER_TASK, share);
        Semaphore room = vettingRoom.computeIfAbsent(lane, task -> new Semaphore(share));
        if (room.tryAcquire(weight)) {
            workers.check(lane, () -> intake.vet(vet), vetted -> {
                room.release(weight);
                answer.accept(vetted);
            });
        } else {
            workers.execute(() -> answer.accept(new RunMessage.Unanswered(vet.id(), false)));
        }
    }

    private String lane(@Nullable String task) {
        return task != null && config.tasks().containsKey(task) ? task : "";
    }

    private Draft checked(Job.OutputCheck check, JobLog log) {
        try {
            Task task = config.tasks().get(check.task());
            return task == null
                    ? check.draft().rejected(Outcome.INVALID_OUTPUT, List.of("The task no longer exists."))
                    : new Judge(config, task, Content.of(check.request())).approved(check.draft());
        } catch (RuntimeException | StackOverflowError e) {
            log.error("A check failed", e);
            return check.draft().rejected(Outcome.INVALID_OUTPUT, List.of("The checks could not be run."));
        }
    }
}
