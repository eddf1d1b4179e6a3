package dev.weir.policy.config.load;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Named things that others refer to. One with a mistake of its own keeps its name, so that references to it pass. */
record Catalog<T>(Set<String> names, Map<String, T> sound) {

    static <T> Catalog<T> read(Setting mapping, BiFunction<String, Section, Optional<T>> reader) {
        Map<String, Setting> entries = mapping.entries();
        if (mapping.json().filter(json -> json.isObject() && json.isEmpty()).isPresent()) {
            mapping.reject("is empty. Add at least one");
        }
        Map<String, T> sound = new LinkedHashMap<>();
        entries.forEach((name, entry) ->
                entry.section(section -> reader.apply(name, section)).ifPresent(thing -> sound.put(name, thing)));
        return new Catalog<>(entries.keySet(), Collections.unmodifiableMap(sound));
    }

    /** As {@link #find}, for things that a file need not have at all. */
    Optional<T> findOptional(Setting reference, String kind, String key) {
        return names.isEmpty() && reference.isPresent()
                ? reference.reject("names an unknown " + kind + ". Add it under " + key)
                : find(reference, kind);
    }

    /** The thing that a setting names. If there are none at all, that is the one mistake and is already reported. */
    Optional<T> find(Setting reference, String kind) {
        return names.isEmpty() ? Optional.empty() : reference.oneOf(kind, names).map(sound::get);
    }
}
