package dev.weir.policy.memory;

import dev.weir.policy.machine.Stored;
import java.util.List;

/** How many sessions hold a user's words. Each is a row. {@code forgetting} has the commands that wait until all are told. */
public record UserSessions(int count, List<String> forgetting) implements Stored {}
