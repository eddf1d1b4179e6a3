package dev.weir.connectors.tool;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A body that a tool wrote as an envelope. Only {@code ok} must be there, and a part that makes no sense is left out.
 *
 * @param code empty if none is stated, as {@code message} is
 */
record StatedEnvelope(
        boolean ok,
        @Nullable JsonText data,
        String code,
        String message,
        boolean retryable,
        @Nullable BigDecimal costUsd) {
    private static final Set<String> KEYS = Set.of("ok", "data", "error", "meta");
    private static final JsonText TRUE = new JsonText("true");
    private static final JsonText FALSE = new JsonText("false");
    private static final BigDecimal MOST_USD = BigDecimal.valueOf(1_000_000);
    /** The bounds keep out numbers that take long to add or to write. */
    private static final Pattern AMOUNT = Pattern.compile("\\d{1,20}(\\.\\d{1,30})?([eE][-+]?\\d{1,2})?");

    /** Null if the body is anything else. */
    static @Nullable StatedEnvelope of(String body) {
        Map<String, JsonText> parts = members(body);
        boolean ok = TRUE.equals(parts.get("ok"));
        if (!(ok || FALSE.equals(parts.get("ok"))) || !KEYS.containsAll(parts.keySet())) {
            return null;
        }
        Map<String, JsonText> error = members(text(parts.get("error")));
        return new StatedEnvelope(
                ok,
                parts.get("data"),
                words(error.get("code")),
                words(error.getOrDefault("message", parts.get("error"))),
                TRUE.equals(error.get("retryable")),
                cost(text(members(text(parts.get("meta"))).get("cost_usd"))));
    }

    private static @Nullable BigDecimal cost(String number) {
        BigDecimal usd = AMOUNT.matcher(number).matches() ? new BigDecimal(number) : null;
        return usd != null && usd.compareTo(MOST_USD) <= 0 ? usd : null;
    }

    private static String text(@Nullable JsonText value) {
        return value == null ? "" : value.text();
    }

    private static String words(@Nullable JsonText value) {
        return value == null || value.text().equals("null") ? "" : value.unquoted();
    }

    /** Empty unless the text is one JSON object. A tree would not keep the digits of numbers. */
    private static Map<String, JsonText> members(String json) {
        try (JsonParser in = Json.MAPPER.createParser(json)) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                return Map.of();
            }
            Map<String, JsonText> members = new HashMap<>();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                members.put(name, JsonText.copy(in));
            }
            return in.nextToken() == null ? members : Map.of();
        } catch (IOException notJson) {
            return Map.of();
        }
    }
}
