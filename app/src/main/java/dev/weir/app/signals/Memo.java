package dev.weir.app.signals;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Makes a meter at its first use, and from then on finds it with no lock and no garbage. */
final class Memo<K, V> {
    private final Map<K, V> made = new ConcurrentHashMap<>();
    private final Function<K, V> make;

    Memo(Function<K, V> make) {
        this.make = make;
    }

    V get(K key) {
        V value = made.get(key);
        return value != null ? value : made.computeIfAbsent(key, make);
    }
}
