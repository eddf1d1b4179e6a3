package dev.weir.policy.config;

import dev.weir.model.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where {@code serve} listens, and who may call it. Port 0 takes a free one. */
public record HttpSettings(String host, int port, List<Token> tokens) {
    /** {@code name} is who its decisions are recorded under. With a {@code tenant}, it sees only that tenant's data. */
    public record Token(
            String secret, String name, Role role, @Nullable String tenant) {
        @Override
        public String toString() {
            return "Token[" + name + "]";
        }
    }

    public enum Role implements Labelled {
        SUBMIT,
        REVIEW,
        /** Sees sums and circuits, and no request. */
        OBSERVE,
        ADMIN
    }
}
