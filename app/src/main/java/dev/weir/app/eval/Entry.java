package dev.weir.app.eval;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.policy.config.Suggestions;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A value in a file, which may be absent. Each way of reading it reports what is wrong, and asking for a key makes it known. */
final class Entry {
    private final String path;
    private final JsonNode json;
    private final JsonNode root;
    private final Consumer<String> mistakes;
    private final Set<String> known = new LinkedHashSet<>();

    Entry(JsonNode root, Consumer<String> mistakes) {
        this("", root, root, mistakes);
    }

    private Entry(String path, JsonNode json, JsonNode root, Consumer<String> mistakes) {
        this.path = path;
        this.json = json;
        this.root = root;
        this.mistakes = mistakes;
    }

    JsonNode json() {
        return json;
    }

    JsonNode root() {
        return root;
    }

    boolean isPresent() {
        return !json.isMissingNode() && !json.isNull();
    }

    Entry get(String key) {
        known.add(key);
        return new Entry(path.isEmpty() ? key : path + "." + key, json.path(key), root, mistakes);
    }

    <T> Optional<T> reject(String mistake) {
        mistakes.accept((path.isEmpty() ? "the entry" : path) + " " + mistake);
        return Optional.empty();
    }

    Entry required(String advice) {
        if (!isPresent()) {
            reject("is missing. " + advice);
        }
        return this;
    }

    void rejectOtherKeys() {
        entries(false).keySet().stream()
                .filter(key -> !known.contains(key))
                .forEach(key -> reject("has an unknown key \"" + key + "\". " + Suggestions.advice(key, known)));
    }

    /** Of an object whose keys are the user's to choose. */
    Map<String, Entry> entries() {
        return entries(true);
    }

    /** A lone value counts as a list of one. */
    List<Entry> items() {
        if (!json.isArray()) {
            return isPresent() ? List.of(this) : List.of();
        }
        return IntStream.range(0, json.size())
                .mapToObj(i -> new Entry(path + "[" + i + "]", json.get(i), root, mistakes))
                .toList();
    }

    Optional<String> text() {
        return read(json.isTextual() && !json.asText().isBlank(), "text in quotes, and not empty", JsonNode::asText);
    }

    List<String> texts() {
        return items().stream().flatMap(item -> item.text().stream()).toList();
    }

    Optional<String> name(String kind, Collection<String> names) {
        return text().flatMap(name -> names.contains(name)
                ? Optional.of(name)
                : reject("names an unknown " + kind + " \"" + name + "\". " + Suggestions.advice(name, names)));
    }

    List<String> names(String kind, Collection<String> names) {
        return items().stream().flatMap(item -> item.name(kind, names).stream()).toList();
    }

    Optional<Boolean> bool() {
        return read(json.isBoolean(), "true or false", JsonNode::booleanValue);
    }

    Optional<BigDecimal> amount() {
        return read(
                json.isNumber() && json.decimalValue().signum() >= 0,
                "a number of 0 or more, without quotes",
                JsonNode::decimalValue);
    }

    Optional<Integer> count(int least) {
        return read(
                json.canConvertToExactIntegral() && json.canConvertToInt() && json.intValue() >= least,
                "a whole number of " + least + " or more, without quotes",
                JsonNode::intValue);
    }

    private Map<String, Entry> entries(boolean asked) {
        if (isPresent() && !json.isObject()) {
            reject("must be an object, in braces");
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        json.forEachEntry((key, value) -> entries.put(key, asked ? get(key) : this));
        return entries;
    }

    private <T> Optional<T> read(boolean fits, String form, Function<JsonNode, T> reader) {
        return !isPresent() ? Optional.empty() : fits ? Optional.of(reader.apply(json)) : reject("must be " + form);
    }
}
