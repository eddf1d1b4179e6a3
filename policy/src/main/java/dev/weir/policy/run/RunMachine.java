package dev.weir.policy.run;

import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.RunMessage;
import org.jspecify.annotations.Nullable;

/** The machine of one request id. It starts an execution, knows a repeat, and hands each message to its phase. */
public final class RunMachine implements Machine<RunState, RunMessage> {
    public static final String NO_SUCH_REQUEST = "There is no such request, or it has not been accepted yet.";

    private final Config config;

    public RunMachine(Config config) {
        this.config = config;
    }

    @Override
    public char tag() {
        return 'r';
    }

    @Override
    public Class<RunState> stateType() {
        return RunState.class;
    }

    @Override
    public Class<RunMessage> messageType() {
        return RunMessage.class;
    }

    @Override
    public @Nullable RunState receive(@Nullable RunState state, RunMessage message, Turn turn) {
        return new Inbox(config, state, turn).take(message).orElse(state);
    }

    @Override
    public long dueAt(RunState state) {
        return state.dueAt();
    }

    @Override
    public @Nullable RunState wake(RunState state, Turn turn) {
        return state.woken(config, turn);
    }
}
