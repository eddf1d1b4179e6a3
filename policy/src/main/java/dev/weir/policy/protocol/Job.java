package dev.weir.policy.protocol;

import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Message;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Work that does I/O or may run long. It goes out on {@code attempts} and is answered on {@code classified}. */
public sealed interface Job extends Message {
    /** The try of a request that is lost if the job's executor dies. Other owners keep their own time. */
    default Optional<AttemptId> watched() {
        return Optional.empty();
    }

    <T> T accept(Handler<T> handler);

    interface Handler<T> {
        T call(ModelCall call);

        T check(OutputCheck check);

        T vet(Vet vet);

        T lookUp(SchemaLookUp lookUp);

        T post(Post post);
    }

    /** A call to a model. {@code basis} is the answer that it corrects, repairs or judges, and {@code note} a reviewer's. */
    record ModelCall(
            AttemptId id,
            String task,
            String stage,
            String model,
            Purpose purpose,
            byte[] request,
            @Nullable Draft basis,
            @Nullable String note,
            @Nullable Integer maxOutputTokens,
            boolean schemaInPrompt,
            Timing timing)
            implements Job {
        /** For keeping while the call runs. */
        public ModelCall withoutRequest() {
            return new ModelCall(
                    id, task, stage, model, purpose, new byte[0], basis, note, maxOutputTokens, schemaInPrompt, timing);
        }

        /** A critic, a repair model and a stage that has left the configuration are asked in the task's own way. */
        public Stage stageIn(Task definition) {
            return definition.stage(stage).filter(found -> purpose.byAuthor()).orElseGet(() -> Stage.of(model));
        }

        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.call(this);
        }
    }

    /** The code checks, on an answer that a person approved or wrote. */
    record OutputCheck(AttemptId id, String task, byte[] request, Draft draft) implements Job {
        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.check(this);
        }
    }

    /** The checks of a request that would have held up a stream thread. */
    record Vet(AttemptId id, @Nullable String task, String requestId, byte[] request) implements Job {
        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.vet(this);
        }
    }

    record SchemaLookUp(int schemaId) implements Job {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.lookUp(this);
        }
    }

    /** A post to the webhook of that name. Its address stays in the configuration, since it may be a secret. */
    record Post(AttemptId id, String webhook, byte[] json) implements Job {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.post(this);
        }
    }

    /**
     * When a call may start and must end.
     *
     * @param allowedMs the task's time limit, which counts from the call if none came before it
     */
    record Timing(long notBefore, long startBy, long deadline, long allowedMs) {}
}
