package dev.weir.policy.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where the ledger is, and what it keeps.
 *
 * @param follows whether {@code serve} keeps it up to date, and not only when somebody reads
 * @param database null for a file in the data folder
 */
public record LedgerSettings(
        boolean follows,
        @Nullable DatabaseAddress database,
        String schema,
        Duration retention,
        boolean keepsPayloads) {}
