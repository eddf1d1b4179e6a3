package dev.weir.policy.rig;

import dev.weir.policy.host.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A store on the heap. */
final class MemoryStore implements Store {
    private static final byte FENCE = (byte) 0xFF;

    final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public byte[] get(byte[] key) {
        return entries.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        if (value == null) {
            entries.remove(key);
        } else {
            entries.put(key, value);
        }
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
        List<Map.Entry<byte[], byte[]>> found = new ArrayList<>();
        for (var entry : entries.subMap(from, true, to, true).entrySet()) {
            if (found.size() == limit) {
                break;
            }
            found.add(Map.entry(entry.getKey(), entry.getValue()));
        }
        return found;
    }

    long nextTimer() {
        byte[] key = entries.ceilingKey(new byte[] {'t'});
        return key == null ? Long.MAX_VALUE : ByteBuffer.wrap(key).getLong(1);
    }

    long count(char kind, char tag) {
        return entries.keySet().stream()
                .filter(key -> key[0] == kind && key[1] == tag && key[key.length - 1] != FENCE)
                .count();
    }
}
