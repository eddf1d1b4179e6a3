package dev.weir.policy.notify;

import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;

/**
 * The deliveries to one webhook from one partition. Bodies and parcels are rows.
 *
 * @param sweepAt when to look for posts that will get no answer
 * @param head no parcel that waits is due before this
 * @param failures how many rounds of posts in a row have failed, the last at {@code failedAt}
 */
public record Courier(
        int out, long bytesOut, long sweepAt, int waiting, long head, int failures, long failedAt, long pausedUntil)
        implements Stored {
    static final Courier NEW = new Courier(0, 0, Machine.NEVER, 0, Machine.NEVER, 0, 0, 0);

    public record Parcel(String id, int bytes, int tries, long since, long dueAt) implements Stored {}

    public record Out(Parcel parcel, long sentAt) implements Stored {}
}
