package dev.weir.policy.config.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.Labelled;
import dev.weir.policy.config.Suggestions;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The value of one key, which may be absent. Each way of reading it is empty if it is absent or wrong, and reports what
 * is wrong, so a caller just names the default: {@code http.get("port").integer(0, 65535).orElse(8080)}.
 */
final class Setting {
    private static final Duration LONGEST = Duration.ofDays(365);

    private final String path;
    private final Place place;
    private final @Nullable Yaml value;
    private final boolean written;
    private final Mistakes mistakes;

    Setting(String path, Place place, @Nullable Yaml value, Mistakes mistakes) {
        this.path = path;
        this.place = place;
        this.written = value != null;
        this.value = value instanceof Yaml.Scalar scalar && scalar.isNull() ? null : value;
        this.mistakes = mistakes;
    }

    boolean isPresent() {
        return value != null;
    }

    /** Whether the key is there, be it with no value. */
    boolean isWritten() {
        return written;
    }

    boolean isScalar() {
        return value instanceof Yaml.Scalar;
    }

    /** Reports a mistake, whose text goes on from the setting's name. */
    <T> Optional<T> reject(String mistake) {
        if (!(value instanceof Yaml.Broken)) {
            mistakes.add(place, (path.isEmpty() ? "the file" : path) + " " + mistake);
        }
        return Optional.empty();
    }

    Optional<String> text() {
        if (value instanceof Yaml.Scalar scalar) {
            return Optional.of(scalar.text());
        }
        return value == null
                ? Optional.empty()
                : reject("must be a single value. Put it in quotes if it starts with { or [");
    }

    /** Text without the white space around it, which must match {@code regex}. It is never quoted back. */
    Optional<String> matching(String regex, String expectation) {
        return text().map(String::strip)
                .flatMap(text -> text.matches(regex) ? Optional.of(text) : reject("must be " + expectation));
    }

    /** Text read by a parser that explains itself with an {@link IllegalArgumentException}. */
    <T> Optional<T> parsed(Function<String, T> parser) {
        return text().flatMap(text -> attempt(() -> parser.apply(text)));
    }

    <T> Optional<T> attempt(Supplier<T> construction) {
        try {
            return Optional.of(construction.get());
        } catch (IllegalArgumentException e) {
            return reject("is wrong: " + e.getMessage());
        }
    }

    Optional<Boolean> bool() {
        return scalar(
                "true or false",
                text -> text.matches("(?i)true|false") ? Optional.of(Boolean.valueOf(text)) : Optional.empty());
    }

    Optional<Integer> integer(int min, int max) {
        return scalar(
                "a whole number from " + min + " to " + max,
                text -> within(text, min, max)
                        .filter(number -> number.stripTrailingZeros().scale() <= 0)
                        .map(BigDecimal::intValueExact));
    }

    Optional<BigDecimal> decimal(long min, long max) {
        return scalar("a number from " + min + " to " + max, text -> within(text, min, max));
    }

    Optional<Duration> duration() {
        return scalar(
                "a duration of up to 365d with its unit, such as 500ms, 30s, 5m or 24h",
                text -> Quantities.duration(text).filter(duration -> duration.compareTo(LONGEST) <= 0));
    }

    Optional<Duration> positiveDuration() {
        return duration()
                .flatMap(duration ->
                        duration.isZero() ? reject("must be longer than 0. Try 30s") : Optional.of(duration));
    }

    Optional<Integer> bytes(int minKib, int maxMib) {
        return scalar(
                "a size from " + minKib + "KiB to " + maxMib + "MiB",
                text -> Quantities.bytes(text)
                        .filter(size -> size >= (long) minKib << 10 && size <= (long) maxMib << 20)
                        .map(Long::intValue));
    }

    /** One of the known names, each of which is a {@code kind}. */
    Optional<String> oneOf(String kind, Collection<String> known) {
        return text().map(String::strip)
                .flatMap(name -> known.contains(name)
                        ? Optional.of(name)
                        : reject("names an unknown " + kind + " " + shown() + ". " + Suggestions.advice(name, known)));
    }

    <E extends Enum<E> & Labelled> Optional<E> choice(Class<E> type) {
        List<String> labels = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.label())
                .toList();
        return oneOf("value", labels).map(label -> type.getEnumConstants()[labels.indexOf(label)]);
    }

    Optional<JsonNode> json() {
        return value == null ? Optional.empty() : YamlToJson.convert(value);
    }

    /** The items of a list. A lone value counts as a list of one. */
    List<Setting> items() {
        if (value instanceof Yaml.Sequence list) {
            return IntStream.range(0, list.items().size())
                    .mapToObj(i -> new Setting(
                            path + "[" + i + "]",
                            list.items().get(i).place(),
                            list.items().get(i),
                            mistakes))
                    .toList();
        }
        return value == null ? List.of() : List.of(this);
    }

    /** The entries of a mapping whose keys are the user's to choose, in the file's order. */
    Map<String, Setting> entries() {
        Map<String, Setting> entries = new LinkedHashMap<>();
        if (value instanceof Yaml.Mapping mapping) {
            mapping.entries().forEach((key, entry) -> entries.put(key, child(key, entry.place(), entry.value())));
        } else if (value != null) {
            reject("must be a mapping. Write \"key: value\" pairs, with a space after each colon");
        }
        return entries;
    }

    /** Reads a mapping with fixed keys, and then reports those that the reader did not ask for. */
    <T> T section(Function<Section, T> reader) {
        var section = new Section(this);
        T result = reader.apply(section);
        if (value == null || value instanceof Yaml.Mapping) {
            section.reportKeys();
        }
        return result;
    }

    /** As {@link #section}, but an absent mapping is not read at all. */
    <T> Optional<T> optionalSection(Function<Section, Optional<T>> reader) {
        return isPresent() ? section(reader) : Optional.empty();
    }

    /** As {@link #optionalSection}, where {@code true} stands for all the defaults and {@code false} for absent. */
    <T> Optional<T> switchedSection(Function<Section, Optional<T>> reader) {
        return isScalar()
                ? bool().filter(on -> on).flatMap(on -> new Setting(path, place, null, mistakes).section(reader))
                : optionalSection(reader);
    }

    Setting absentChild(String key) {
        return child(key, place, null);
    }

    /** Reports a mistake in the key of one of this mapping's entries, without making the key part of a path. */
    void rejectKey(Setting entry, String mistake) {
        new Setting(path, entry.place, null, mistakes).reject(mistake);
    }

    private Setting child(String key, Place keyPlace, @Nullable Yaml child) {
        return new Setting(path.isEmpty() ? key : path + "." + key, keyPlace, child, mistakes);
    }

    private <T> Optional<T> scalar(String expectation, Function<String, Optional<T>> parser) {
        if (value == null) {
            return Optional.empty();
        }
        Optional<T> parsed =
                value instanceof Yaml.Scalar scalar ? parser.apply(scalar.text().strip()) : Optional.empty();
        return parsed.or(() -> reject("cannot be " + shown() + ". Use " + expectation));
    }

    private static Optional<BigDecimal> within(String text, long min, long max) {
        return Quantities.number(text)
                .filter(number -> number.compareTo(BigDecimal.valueOf(min)) >= 0
                        && number.compareTo(BigDecimal.valueOf(max)) <= 0);
    }

    private String shown() {
        if (value instanceof Yaml.Scalar scalar) {
            return scalar.fromEnvironment() ? "(the variable's value)" : Mistakes.quote(scalar.text());
        }
        return value instanceof Yaml.Sequence ? "a list" : "a mapping";
    }
}
