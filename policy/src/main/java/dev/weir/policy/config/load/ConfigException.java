package dev.weir.policy.config.load;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** A configuration that cannot be used. The message has a line for each mistake, and quotes no secret. */
public final class ConfigException extends Exception {
    ConfigException(List<String> mistakes) {
        super(String.join("\n", mistakes), null, false, false);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
