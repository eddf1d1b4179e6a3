package dev.weir.policy.protocol;

import dev.weir.policy.agent.ToolRequest;
import dev.weir.policy.config.Stage;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Message;
import dev.weir.policy.memory.Chores;
import dev.weir.policy.memory.Keepsake;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Work that does I/O or may run long. It goes out on {@code attempts} and is answered on {@code classified}. */
public sealed interface Job extends Message {
    /** The try of a request that is lost if the job's executor dies. Other owners keep their own time. */
    default Optional<AttemptId> watched() {
        return Optional.empty();
    }

    /** What a job that holds a permit has. It is answered as {@link RunMessage.Classified}. */
    interface Permitted {
        AttemptId id();

        /** The model or tool whose permit it holds. */
        String callee();

        Timing timing();
    }

    record ModelCall(
            AttemptId id,
            String task,
            String stage,
            String callee,
            byte[] request,
            Briefing briefing,
            @Nullable Integer maxOutputTokens,
            boolean schemaInPrompt,
            Timing timing)
            implements Job, Permitted {
        /** For keeping while the call runs. */
        public ModelCall withoutRequest() {
            return new ModelCall(
                    id, task, stage, callee, new byte[0], briefing, maxOutputTokens, schemaInPrompt, timing);
        }

        public Purpose purpose() {
            return briefing.purpose();
        }

        /** A critic, a repair model, a reducer and a stage that has left the configuration are asked in the task's own way. */
        public Stage stageIn(Task definition) {
            return definition.stage(stage).filter(found -> purpose().byAuthor()).orElseGet(() -> Stage.of(callee));
        }

        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }
    }

    /** A call to a tool. It has the agent's {@code request} only if the tool's rules read the input. */
    record ToolUse(AttemptId id, String callee, ToolRequest call, byte @Nullable [] request, Timing timing)
            implements Job, Permitted {
        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }
    }

    /** Embeds a request, and finds its user's facts; and with a {@code scope}, an answer to a like question. */
    record Recall(
            AttemptId id,
            String callee,
            Chores.Cause asker,
            byte[] request,
            @Nullable String scope,
            Timing timing) implements Job, Permitted {
        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }
    }

    /** Embeds and stores either facts or an answer. */
    record Memorise(
            AttemptId id,
            String callee,
            Chores.Cause source,
            List<String> facts,
            @Nullable Keepsake answer,
            Timing timing)
            implements Job, Permitted {
        public List<String> texts() {
            return answer == null ? facts : List.of(answer.question());
        }

        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }
    }

    /** The code checks, on an answer or on tool calls that a person approved or wrote. */
    record OutputCheck(AttemptId id, String task, byte[] request, Draft draft) implements Job {
        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }
    }

    /** The checks of a request that would have held up a stream thread. */
    record Vet(AttemptId id, @Nullable String task, String requestId, byte[] request) implements Job {
        @Override
        public Optional<AttemptId> watched() {
            return Optional.of(id);
        }
    }

    record SchemaLookUp(int schemaId) implements Job {}

    /** A post to the webhook of that name. Its address stays in the configuration, since it may be a secret. */
    record Post(AttemptId id, String webhook, byte[] json) implements Job {}

    /**
     * When a call may start and must end.
     *
     * @param allowedMs the task's time limit, which counts from the call if none came before it
     */
    record Timing(long notBefore, long startBy, long deadline, long allowedMs) {}
}
