package dev.weir.policy.notify;

import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;
import java.util.List;

/**
 * The deliveries to one webhook from one partition. Bodies, and the parcels that wait, are rows.
 *
 * @param head no parcel that waits is due before this
 * @param failures how many rounds of posts in a row have failed, the last at {@code failedAt}
 */
public record Courier(List<Out> out, int waiting, long head, int failures, long failedAt, long pausedUntil)
        implements Stored {
    static final Courier NEW = new Courier(List.of(), 0, Machine.NEVER, 0, 0, 0);

    public record Parcel(String id, int bytes, int tries, long since, long dueAt) implements Stored {}

    public record Out(Parcel parcel, long sentAt) {}
}
