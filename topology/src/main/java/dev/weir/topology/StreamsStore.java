package dev.weir.topology;

import dev.weir.policy.host.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A Streams state store, as the machines' host sees it. */
record StreamsStore(KeyValueStore<byte[], byte[]> store) implements Store {
    @Override
    public byte @Nullable [] get(byte[] key) {
        return store.get(key);
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        store.put(key, value);
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
        List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();
        try (KeyValueIterator<byte[], byte[]> range = store.range(from, to)) {
            while (entries.size() < limit && range.hasNext()) {
                KeyValue<byte[], byte[]> entry = range.next();
                entries.add(Map.entry(entry.key, entry.value));
            }
        }
        return entries;
    }
}
