package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Optional;

/** The least confidence that an answer may state. {@code field} is a dotted path, in which a number indexes a list. */
public record Confidence(String field, BigDecimal min) {

    Optional<String> shortfall(JsonNode output) {
        JsonNode stated =
                output.at("/" + field.replace("~", "~0").replace("/", "~1").replace('.', '/'));
        if (!stated.isNumber()) {
            return Optional.of("$." + field + ": the confidence is missing or not a number");
        }
        BigDecimal value = stated.decimalValue();
        return value.signum() > 0 && value.compareTo(min) >= 0
                ? Optional.empty()
                : Optional.of("$." + field + ": a confidence of " + value + " is too low (the minimum is " + min + ")");
    }
}
