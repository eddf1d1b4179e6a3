package dev.weir.policy.config;

import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.request.InvalidRequest;
import dev.weir.policy.request.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A prompt with places for the input: {@code {{input}}}, {@code {{input.customer.name}}}, {@code {{input.lines[0]}}}. */
public final class Template {
    private static final Pattern BRACES = Pattern.compile("\\{\\{([^{}\\n]*+)(}{0,2})");
    private static final Pattern STEP =
            Pattern.compile("\\.(?<name>[^.\\[]++)|\\[(?<index>\\d{1,9})]|\\[(?<quote>[\"'])(?<quoted>.*?)\\k<quote>]");
    private static final Pattern LOOKS_LIKE_A_NAME = Pattern.compile("[#/.$]?[\\p{L}_][^\":,]*+");
    private static final String INPUT = "input";

    public static final Template DEFAULT = parse("{{input}}");

    private final String source;
    /** The text around the placeholders, so one more than there are of those. */
    private final List<String> texts;

    private final List<Placeholder> placeholders;

    private Template(String source, List<String> texts, List<Placeholder> placeholders) {
        this.source = source;
        this.texts = List.copyOf(texts);
        this.placeholders = List.copyOf(placeholders);
    }

    /**
     * Parses a prompt. Braces that are no attempt at a placeholder, as in an example of JSON, stay text.
     *
     * @throws IllegalArgumentException for a mistaken placeholder
     */
    public static Template parse(String source) {
        List<String> texts = new ArrayList<>();
        List<Placeholder> placeholders = new ArrayList<>();
        int textStart = 0;
        Matcher braces = BRACES.matcher(source);
        for (int from = 0; braces.find(from); from = braces.start() + 1) {
            String content = braces.group(1).strip();
            boolean closed = braces.group(2).length() == 2;
            Optional<Placeholder> placeholder = placeholder(content);
            if (closed && placeholder.isPresent()) {
                texts.add(source.substring(textStart, braces.start()));
                placeholders.add(placeholder.get());
                textStart = braces.end();
            } else if (!closed && content.startsWith(INPUT)) {
                throw new IllegalArgumentException("a placeholder is not closed. End it with }}");
            } else if (closed
                    && (content.startsWith(INPUT + "[")
                            || LOOKS_LIKE_A_NAME.matcher(content).matches())) {
                throw new IllegalArgumentException(braces.group() + " is not a placeholder. " + advice(content));
            }
        }
        texts.add(source.substring(textStart));
        return new Template(source, texts, placeholders);
    }

    private static Optional<Placeholder> placeholder(String content) {
        if (!content.startsWith(INPUT)) {
            return Optional.empty();
        }
        List<String> path = new ArrayList<>();
        Matcher step = STEP.matcher(content);
        for (int position = INPUT.length(); position < content.length(); position = step.end()) {
            if (!step.region(position, content.length()).lookingAt()) {
                return Optional.empty();
            }
            String name = step.group("name");
            path.add(name != null ? name.strip() : requireNonNullElse(step.group("index"), step.group("quoted")));
        }
        return Optional.of(new Placeholder(List.copyOf(path)));
    }

    private static String advice(String content) {
        boolean misspeltInput = Suggestions.closest(content.split("[.\\[ ]", 2)[0], List.of(INPUT))
                .isPresent();
        return "Write {{input}} for the whole input, or {{input." + (misspeltInput ? "field" : content)
                + "}} for a field";
    }

    public String source() {
        return source;
    }

    /** The source with every placeholder spelled in one way. */
    public String canonical() {
        var canonical = new StringBuilder(texts.getFirst());
        for (int i = 0; i < placeholders.size(); i++) {
            canonical
                    .append("{{")
                    .append(placeholders.get(i).name())
                    .append("}}")
                    .append(texts.get(i + 1));
        }
        return canonical.toString();
    }

    /**
     * Fills in the input. What is filled in is never searched for placeholders.
     *
     * @throws InvalidRequest if a field is missing or null
     */
    public String render(Value input) throws InvalidRequest {
        List<String> parts = new ArrayList<>(List.of(texts.getFirst()));
        for (int i = 0; i < placeholders.size(); i++) {
            parts.add(placeholders.get(i).valueIn(input));
            parts.add(texts.get(i + 1));
        }
        return String.join("", parts);
    }

    /** What {@link #render} fills in, without the text around it. */
    public String values(Value input) throws InvalidRequest {
        Set<String> values = new LinkedHashSet<>();
        for (Placeholder placeholder : placeholders) {
            values.add(placeholder.valueIn(input));
        }
        return String.join("\n", values);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Template that && source.equals(that.source);
    }

    @Override
    public int hashCode() {
        return source.hashCode();
    }

    @Override
    public String toString() {
        return source;
    }
}
