package dev.weir.policy.host;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An ordered map of bytes that commits together with the records that a {@link Post} sends. */
public interface Store {
    byte @Nullable [] get(byte[] key);

    /** A null value deletes the key. */
    void put(byte[] key, byte @Nullable [] value);

    /** The first entries from {@code from} to {@code to}, both included, in the order of unsigned bytes. */
    List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit);
}
