package dev.weir.policy.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.policy.machine.Rows;
import dev.weir.policy.machine.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One actor's rows in the store. */
record StoredRows(Store store, Address address) implements Rows {
    @Override
    public <T extends Stored> @Nullable T find(String name, Class<T> type) {
        byte[] bytes = store.get(address.rowKey(name));
        return bytes == null ? null : Codec.decode(bytes, type);
    }

    @Override
    public void put(String name, Stored value) {
        store.put(address.rowKey(name), Codec.encode(value));
    }

    @Override
    public void delete(String name) {
        store.put(address.rowKey(name), null);
    }

    @Override
    public <T extends Stored> List<Row<T>> scan(String prefix, String from, int limit, Class<T> type) {
        int nameStart = address.rowKey("").length;
        byte[] end = Address.pastAllThatStartWith(address.rowKey(prefix));
        return store.range(address.rowKey(prefix + from), end, limit).stream()
                .map(entry -> new Row<>(
                        new String(entry.getKey(), nameStart, entry.getKey().length - nameStart, UTF_8),
                        Codec.decode(entry.getValue(), type)))
                .toList();
    }

    @Override
    public void fence(String prefix) {
        byte[] key = Address.pastAllThatStartWith(address.rowKey(prefix));
        // Streams' iterator steps past each key that it reads, so it needs a second to come to rest on.
        for (int post = 0; post < 2; post++) {
            key = Address.pastAllThatStartWith(key);
            store.put(key, new byte[] {0});
        }
    }
}
