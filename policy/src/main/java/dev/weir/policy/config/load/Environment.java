package dev.weir.policy.config.load;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills {@code ${VAR}} and {@code ${VAR:-default}} into values that are already parsed, so none can inject YAML. */
final class Environment {
    private static final String VARIABLE = "(?<name>[A-Za-z_]\\w*+)(?::-(?<fallback>[^{}\\n]*+))?";
    private static final Pattern REFERENCE =
            Pattern.compile("(?<escape>\\$\\$\\{)|\\$\\{" + VARIABLE + "}|\\$\\{(?=[A-Za-z_])");
    private static final Pattern WELL_FORMED = Pattern.compile("\\$\\{(" + VARIABLE + ")}");
    private static final char MASKED_OPEN = '\uE000';
    private static final char MASKED_CLOSE = '\uE001';

    private final Map<String, String> variables;
    private final Mistakes mistakes;

    Environment(Map<String, String> variables, Mistakes mistakes) {
        this.variables = variables;
        this.mistakes = mistakes;
    }

    /** Hides the braces of references from the parser, which would trip over <code>{api_key: ${KEY}}</code>. */
    static String mask(String yaml) {
        return WELL_FORMED.matcher(yaml).replaceAll("\\$" + MASKED_OPEN + "$1" + MASKED_CLOSE);
    }

    static String unmask(String text) {
        return text.replace(MASKED_OPEN, '{').replace(MASKED_CLOSE, '}');
    }

    Yaml expandAll(Yaml value) {
        if (value instanceof Yaml.Sequence list) {
            return new Yaml.Sequence(
                    list.place(), list.items().stream().map(this::expandAll).toList());
        }
        if (value instanceof Yaml.Mapping mapping) {
            Map<String, Yaml.Entry> entries = new LinkedHashMap<>(mapping.entries());
            entries.replaceAll((key, entry) -> new Yaml.Entry(entry.place(), expandAll(entry.value())));
            return new Yaml.Mapping(mapping.place(), entries);
        }
        return value instanceof Yaml.Scalar scalar ? expand(scalar) : value;
    }

    private Yaml expand(Yaml.Scalar scalar) {
        var text = new StringBuilder();
        boolean substituted = false;
        boolean broken = false;
        Matcher reference = REFERENCE.matcher(scalar.text());
        while (reference.find()) {
            boolean escape = reference.group("escape") != null;
            String value = escape ? "${" : valueOf(reference, scalar.place());
            substituted |= !escape;
            broken |= value == null;
            reference.appendReplacement(text, Matcher.quoteReplacement(requireNonNullElse(value, "")));
        }
        return broken
                ? new Yaml.Broken(scalar.place())
                : new Yaml.Scalar(scalar.place(), reference.appendTail(text).toString(), scalar.plain(), substituted);
    }

    private @Nullable String valueOf(Matcher reference, Place place) {
        String name = reference.group("name");
        if (name == null) {
            mistakes.add(place, "a variable is written ${NAME} or ${NAME:-default}. Write $${ for the text ${");
            return null;
        }
        String value = variables.get(name);
        String fallback = reference.group("fallback");
        if (fallback != null && (value == null || value.isEmpty())) {
            return fallback;
        }
        if (value == null) {
            mistakes.add(
                    place,
                    "the environment variable " + name + " is not set. Set it, or write ${" + name + ":-default}");
        }
        return value;
    }
}
