package dev.weir.policy.memory;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.machine.Events;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.UserMessage;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows a user's sessions, so that forgetting the user forgets them all. */
public final class UserMachine implements Machine<UserSessions, UserMessage> {
    private static final int SESSIONS_PER_TURN = 100;

    @Override
    public char tag() {
        return 'u';
    }

    @Override
    public Class<UserSessions> stateType() {
        return UserSessions.class;
    }

    @Override
    public Class<UserMessage> messageType() {
        return UserMessage.class;
    }

    @Override
    public @Nullable UserSessions receive(@Nullable UserSessions state, UserMessage message, Turn turn) {
        UserSessions user = requireNonNullElse(state, new UserSessions(0, List.of()));
        return unlessEmpty(
                switch (message) {
                    case UserMessage.Link link -> {
                        if (link.holds() == (turn.rows().find(link.session(), UserMessage.Link.class) != null)) {
                            yield user;
                        }
                        if (link.holds()) {
                            turn.rows().put(link.session(), link);
                        } else {
                            turn.rows().delete(link.session());
                        }
                        yield new UserSessions(user.count() + (link.holds() ? 1 : -1), user.forgetting());
                    }
                    case UserMessage.ForgetUser forget ->
                        tellSome(
                                new UserSessions(
                                        user.count(),
                                        Stream.concat(user.forgetting().stream(), Stream.of(forget.commandId()))
                                                .toList()),
                                turn);
                });
    }

    @Override
    public long dueAt(UserSessions user) {
        return user.forgetting().isEmpty() ? NEVER : 0;
    }

    @Override
    public @Nullable UserSessions wake(UserSessions user, Turn turn) {
        return unlessEmpty(tellSome(user, turn));
    }

    private static UserSessions tellSome(UserSessions user, Turn turn) {
        int some = Math.min(user.count(), SESSIONS_PER_TURN);
        if (some > 0) {
            for (Rows.Row<UserMessage.Link> row : turn.rows().scan("", "", some, UserMessage.Link.class)) {
                turn.rows().delete(row.name());
                turn.route(row.name(), new SessionMessage.Forget(null));
            }
        }
        if (some < user.count()) {
            return new UserSessions(user.count() - some, user.forgetting());
        }
        user.forgetting().forEach(command -> Events.applied(turn, command));
        return new UserSessions(0, List.of());
    }

    private static @Nullable UserSessions unlessEmpty(UserSessions user) {
        return user.count() == 0 && user.forgetting().isEmpty() ? null : user;
    }
}
