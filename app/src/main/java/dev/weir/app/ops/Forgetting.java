package dev.weir.app.ops;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.weir.app.CannotRun;
import dev.weir.connectors.vector.VectorStores;
import dev.weir.connectors.vector.Vectors;
import dev.weir.model.RequestKey;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.UserMessage;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A person's word to forget one session, or one user and every session that they took part in. */
public record Forgetting(
        @Nullable String tenant,
        @Nullable String session,
        @Nullable String user) {
    /** {@code applied} is false while the command is stored and no instance has taken it. */
    public record Done(boolean applied, long vectorsDeleted) {}

    public Forgetting {
        if ((session == null) == (user == null)) {
            throw new Refused(Refused.Kind.INVALID, "Name either a session or a user.");
        }
        if (Stream.of(tenant, session, user)
                .filter(Objects::nonNull)
                .anyMatch(name -> name.isBlank()
                        || name.length() > 1_000
                        || CharMatcher.javaIsoControl().matchesAnyOf(name))) {
            throw new Refused(Refused.Kind.INVALID, "An id cannot be empty or that long, or hold a control character.");
        }
    }

    String key() {
        return RequestKey.of(tenant, session != null ? session : requireNonNull(user));
    }

    Message command(String id) {
        return session != null ? new SessionMessage.Forget(id) : new UserMessage.ForgetUser(id);
    }

    long deleteVectors(Config config) {
        try (Vectors vectors = VectorStores.of(config)) {
            if (vectors == null) {
                return 0;
            }
            return session != null
                    ? vectors.forgetSession(tenant, session, Instant.now())
                    : vectors.forgetUser(tenant, requireNonNull(user), Instant.now());
        } catch (SQLException e) {
            throw CannotRun.of(
                    "The turns are forgotten, but the vectors are not. Run it again when their database answers", e);
        }
    }
}
