package dev.weir.policy.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.model.Labelled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The top-level fields of a request, read by type. A field that is null counts as absent. */
final class Fields {
    static final int MAX_NAME_LENGTH = 512;

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}]");
    private static final ObjectWriter SORTED = Json.MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

    private final Map<String, Value> values = new TreeMap<>();
    private @Nullable String contentHash;

    /** Reads a request. If that fails, the fields before the fault are still there, to address the result with. */
    void read(byte[] bytes, JsonFactory parsers) throws InvalidRequest {
        String field = null;
        try (JsonParser in = parsers.createParser(bytes)) {
            in.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            JsonToken first = in.nextToken();
            if (first != JsonToken.START_OBJECT) {
                throw new InvalidRequest(
                        first == null ? "The request is empty." : "The request must be a JSON object.");
            }
            while ((field = in.nextFieldName()) != null) {
                if (in.nextToken() != JsonToken.VALUE_NULL) {
                    values.put(field, Value.read(in));
                }
            }
            if (in.nextToken() != null) {
                throw new InvalidRequest("The request is not valid JSON: more follows the object.");
            }
        } catch (StreamConstraintsException e) {
            int maxDepth = parsers.streamReadConstraints().getMaxNestingDepth();
            String cause = e.getOriginalMessage().contains("nesting depth")
                    ? "is nested more than " + maxDepth + " deep."
                    : "holds a number or a name that is too long.";
            throw new InvalidRequest(FailureReason.TOO_LARGE, (field == null ? "The request" : field) + " " + cause);
        } catch (JsonProcessingException e) {
            throw new InvalidRequest(
                    "The request is not valid JSON at byte " + e.getLocation().getByteOffset() + ": "
                            + e.getOriginalMessage().replaceFirst(" \\(start marker.*", ""));
        } catch (IOException e) {
            throw new InvalidRequest("The request is not UTF-8 text.");
        }
    }

    /** Digests all but the id, and remembers that for {@link #contentHash}. */
    String hashContent() throws InvalidRequest {
        contentHash = digest(name -> !name.equals("request_id"));
        return contentHash;
    }

    /** Null for a request that was not read far enough to be digested. */
    @Nullable
    String contentHash() {
        return contentHash;
    }

    Set<String> names() {
        return values.keySet();
    }

    @Nullable
    Value value(String field) {
        return values.get(field);
    }

    @Nullable
    JsonText json(String field) {
        Value value = values.get(field);
        return value == null ? null : value.json();
    }

    /** An id or a label: one short line of text. */
    @Nullable
    String name(String field) throws InvalidRequest {
        JsonNode value = typed(field, JsonNode::isTextual, "a string");
        if (value == null) {
            return null;
        }
        String name = value.textValue();
        if (name.isBlank()) {
            throw new InvalidRequest(field + " must not be empty.");
        }
        if (name.length() > MAX_NAME_LENGTH || UNPRINTABLE.matcher(name).find()) {
            throw new InvalidRequest(field + " must be one line of at most " + MAX_NAME_LENGTH + " characters.");
        }
        return name;
    }

    boolean flag(String field) throws InvalidRequest {
        JsonNode value = typed(field, JsonNode::isBoolean, "true or false");
        return value != null && value.booleanValue();
    }

    @Nullable
    BigDecimal amount(String field) throws InvalidRequest {
        JsonNode value =
                typed(field, node -> node.isNumber() && node.decimalValue().signum() >= 0, "a number, 0 or more");
        return value == null ? null : value.decimalValue();
    }

    @Nullable
    Long count(String field) throws InvalidRequest {
        JsonNode value = typed(
                field,
                node -> node.canConvertToLong() && node.canConvertToExactIntegral() && node.longValue() > 0,
                "a whole number above 0");
        return value == null ? null : value.longValue();
    }

    <E extends Enum<E> & Labelled> E choice(String field, E fallback) throws InvalidRequest {
        String label = name(field);
        if (label == null) {
            return fallback;
        }
        List<E> choices = List.of(fallback.getDeclaringClass().getEnumConstants());
        return choices.stream()
                .filter(choice -> choice.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new InvalidRequest(field + " must be one of "
                        + choices.stream().map(choice -> choice.label()).collect(Collectors.joining(", ")) + "."));
    }

    ObjectNode tree() {
        ObjectNode tree = Json.MAPPER.createObjectNode();
        values.forEach((name, value) -> tree.set(name, value.tree()));
        return tree;
    }

    /** A digest of some fields, which ignores white space and the order of keys. */
    String digest(Predicate<String> included) throws InvalidRequest {
        Hasher hasher = Hashing.sha256().newHasher();
        for (Map.Entry<String, Value> field : values.entrySet()) {
            if (included.test(field.getKey())) {
                byte[] value = canonical(field.getKey(), field.getValue());
                hasher.putString(field.getKey(), UTF_8)
                        .putInt(value.length)
                        .putBoolean(field.getValue() instanceof Value.Text)
                        .putBytes(value);
            }
        }
        return Base64.getEncoder().encodeToString(Arrays.copyOf(hasher.hash().asBytes(), 15));
    }

    private static byte[] canonical(String field, Value value) throws InvalidRequest {
        try {
            return value instanceof Value.Text string
                    ? string.text().getBytes(UTF_8)
                    : SORTED.writeValueAsBytes(value.tree());
        } catch (JsonProcessingException | UncheckedIOException | NumberFormatException e) {
            throw new InvalidRequest(field + " holds a number that is out of range.");
        }
    }

    private @Nullable JsonNode typed(String field, Predicate<JsonNode> fits, String expected) throws InvalidRequest {
        Value written = values.get(field);
        if (written == null) {
            return null;
        }
        try {
            JsonNode value = written.tree();
            if (fits.test(value)) {
                return value;
            }
        } catch (UncheckedIOException | NumberFormatException e) {
            throw new InvalidRequest(field + " holds a number that is out of range.");
        }
        throw new InvalidRequest(field + " must be " + expected + ".");
    }
}
