package dev.weir.policy.memory;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.SessionMessage;
import org.jspecify.annotations.Nullable;

/** Lets a session's requests run one at a time, in their order, and keeps what they said. */
public final class SessionMachine implements Machine<Session, SessionMessage> {
    private final Config config;

    public SessionMachine(Config config) {
        this.config = config;
    }

    @Override
    public char tag() {
        return 'm';
    }

    @Override
    public Class<Session> stateType() {
        return Session.class;
    }

    @Override
    public Class<SessionMessage> messageType() {
        return SessionMessage.class;
    }

    @Override
    public Session receive(@Nullable Session state, SessionMessage message, Turn turn) {
        return new Scribe(config, requireNonNullElse(state, Session.NEW), turn).take(message);
    }

    @Override
    public long dueAt(Session session) {
        return session.line().size() > 0 ? NEVER : session.expiresAt();
    }

    @Override
    public @Nullable Session wake(Session session, Turn turn) {
        new Scribe(config, session, turn).erase();
        return null;
    }
}
