package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a critic says about an answer.
 *
 * @param severity in lower case, and {@code none} if the critic gave none
 */
public record CriticVerdict(boolean pass, String severity, List<String> issues) {
    public static final JsonText SCHEMA = new JsonText("""
            {"type":"object","properties":{"pass":{"type":"boolean"},\
            "severity":{"type":"string","enum":["none","minor","critical"]},\
            "issues":{"type":"array","items":{"type":"string"}}},\
            "required":["pass","severity","issues"],"additionalProperties":false}""");

    private static final String NONE = "none";
    private static final String MINOR = "minor";

    /** Empty unless the text holds one object whose {@code pass} is a boolean. That is no pass. */
    public static Optional<CriticVerdict> read(String text) {
        JsonNode verdict;
        try {
            verdict = JsonRecovery.recover(
                            text, Json.DEEPEST, value -> !field(value, "pass").isMissingNode())
                    .tree();
        } catch (Unreadable fault) {
            return Optional.empty();
        }
        JsonNode pass = field(verdict, "pass");
        return pass.isBoolean()
                ? Optional.of(new CriticVerdict(
                        pass.booleanValue(), severity(field(verdict, "severity")), issues(field(verdict, "issues"))))
                : Optional.empty();
    }

    /** Whether the answer must be corrected. A verdict that contradicts itself is taken at its worse half. */
    public boolean rejects() {
        return !minor() && !(pass && severity.equals(NONE));
    }

    /** Whether the answer passes with a flag. */
    public boolean minor() {
        return severity.equals(MINOR);
    }

    /** The field in any letter case. Spellings that disagree come back as a list, which no caller takes for a pass. */
    private static JsonNode field(JsonNode object, String name) {
        List<JsonNode> values = object.propertyStream()
                .filter(field -> field.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
        return switch (values.size()) {
            case 0 -> MissingNode.getInstance();
            case 1 -> values.getFirst();
            default -> Json.MAPPER.createArrayNode().addAll(values);
        };
    }

    private static String severity(JsonNode stated) {
        String word = words(stated).toLowerCase(Locale.ROOT);
        return word.isEmpty() ? NONE : Errors.shorten(word, 40);
    }

    private static List<String> issues(JsonNode stated) {
        Stream<JsonNode> issues = stated.isArray() ? stated.valueStream() : Stream.of(stated);
        return Errors.bounded(issues.map(CriticVerdict::words).filter(issue -> !issue.isEmpty()));
    }

    private static String words(JsonNode value) {
        return value.isContainerNode() ? value.toString() : value.asText("").strip();
    }
}
