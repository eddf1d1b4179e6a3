package dev.weir.policy.config.load;

import dev.weir.policy.config.Suggestions;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A mapping with fixed keys. Asking for a key is what makes it known, so a reader asks for all of them every time. */
final class Section {
    private final Setting whole;
    private final Map<String, Setting> entries;
    private final Set<String> known = new LinkedHashSet<>();
    private final Map<String, String> adviceByMissingKey = new LinkedHashMap<>();

    Section(Setting whole) {
        this.whole = whole;
        this.entries = whole.entries();
    }

    Setting get(String key) {
        known.add(key);
        Setting setting = entries.get(key);
        return setting != null ? setting : whole.absentChild(key);
    }

    Setting require(String key, String advice) {
        Setting setting = get(key);
        if (!setting.isPresent()) {
            adviceByMissingKey.put(key, advice);
        }
        return setting;
    }

    /** Reports a mistake of the mapping as a whole. */
    <T> Optional<T> reject(String mistake) {
        return whole.reject(mistake);
    }

    void reportKeys() {
        entries.forEach((key, setting) -> {
            if (!known.contains(key)) {
                // A misspelt key is one mistake, not an unknown key and a missing one.
                Suggestions.closest(key, known).ifPresent(adviceByMissingKey::remove);
                whole.rejectKey(
                        setting, "has an unknown key " + Mistakes.quote(key) + ". " + Suggestions.advice(key, known));
            }
        });
        adviceByMissingKey.forEach((key, advice) -> get(key).reject("is missing. " + advice));
    }
}
