package dev.weir.policy.host;

import com.google.common.primitives.Longs;
import dev.weir.policy.machine.Machine;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A partition's timers, as store keys in the order of their due times.
 *
 * <p>A scan slows down on every deleted key that it crosses. So it starts at a cursor, past the timers that have fired,
 * and a timer that is no longer wanted is left in place to fire for nothing: no deleted key lies ahead.
 */
final class Timers {
    private static final byte TIMER = 't';
    private static final byte[] END = {TIMER + 1};
    private static final byte[] CURSOR = {'c'};
    private static final byte[] NO_VALUE = {0};
    private static final int DUE_BYTES = 1 + Long.BYTES;
    private static final long SAVE_CURSOR_MS = 10_000;

    private final Store store;

    /** No timer is due before this, so until then there is no need to look. */
    private long earliest;

    /** No timer has a key before this. */
    private byte[] cursor;

    /** The cursor that a restart would begin with. A timer is never set before it. */
    private long saved;

    Timers(Store store) {
        this.store = store;
        byte[] stored = store.get(CURSOR);
        this.saved = stored == null ? 0 : Longs.fromByteArray(stored);
        this.earliest = saved;
        this.cursor = key(saved, new byte[0]);
    }

    /** A time that has passed counts as {@code now}, so that timers which are set again at once take turns. */
    void set(Address address, long dueAt, long now) {
        long due = Math.max(dueAt, Math.max(now, saved));
        byte[] key = key(due, address.stateKey());
        store.put(key, NO_VALUE);
        earliest = Math.min(earliest, due);
        if (Arrays.compareUnsigned(key, cursor) < 0) {
            cursor = key;
        }
    }

    /** Removes the first timers that are due, and gives their actors. */
    List<Address> takeDue(long now, int limit) {
        List<Address> due = new ArrayList<>();
        if (now < earliest) {
            return due;
        }
        earliest = Machine.NEVER;
        for (Map.Entry<byte[], byte[]> timer : store.range(cursor, END, limit + 1)) {
            byte[] key = timer.getKey();
            long dueAt = ByteBuffer.wrap(key).getLong(1);
            if (dueAt > now || due.size() == limit) {
                earliest = dueAt;
                break;
            }
            store.put(key, null);
            due.add(Address.ofStateKey(key, DUE_BYTES));
            cursor = key;
        }
        long passed = ByteBuffer.wrap(cursor).getLong(1);
        if (!due.isEmpty() && passed - saved > SAVE_CURSOR_MS) {
            saved = passed;
            store.put(CURSOR, Longs.toByteArray(saved));
        }
        return due;
    }

    private static byte[] key(long dueAt, byte[] actor) {
        return ByteBuffer.allocate(DUE_BYTES + actor.length)
                .put(TIMER)
                .putLong(dueAt)
                .put(actor)
                .array();
    }
}
