package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import dev.weir.model.JsonText;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A compiled JSON Schema that fetches nothing, coerces nothing and always ends. Thread-safe. */
public final class OutputSchema {
    private static final long CACHE_CHARACTERS = 2 << 20;
    private static final int CACHE_ENTRY_OVERHEAD = 1 << 10;
    private static final Map<JsonText, OutputSchema> CACHE = new ConcurrentHashMap<>();
    private static final AtomicLong CACHED_CHARACTERS = new AtomicLong();

    private final JsonText text;
    private final JsonNode tree;
    private final Schema schema;
    private final boolean divides;

    private OutputSchema(JsonText text) {
        this.text = text;
        this.tree = text.tree();
        this.schema = SchemaCompiler.compile(tree);
        this.divides = tree.findValue("multipleOf") != null;
    }

    /**
     * Compiles a schema of the draft that its {@code $schema} names, or else of 2020-12.
     *
     * @throws IllegalArgumentException if the schema is invalid or refers to another document
     */
    public static OutputSchema compile(JsonText schema) {
        try {
            return new OutputSchema(schema);
        } catch (UncheckedIOException | NumberFormatException e) {
            throw new IllegalArgumentException("the schema has a number or a name that is too long", e);
        }
    }

    /** As {@link #compile}, for schemas that come with requests and so come again and again. */
    public static OutputSchema cached(JsonText schema) {
        OutputSchema known = CACHE.get(schema);
        if (known != null) {
            return known;
        }
        // Compiling takes about a step a character, and cannot be stopped half-way.
        WorkLimit.spendHaste(schema.text().length());
        OutputSchema compiled = compile(schema);
        // Starting afresh when full keeps hits free of locks, and the schemas still in use are soon back.
        int weight = schema.text().length() + CACHE_ENTRY_OVERHEAD;
        if (CACHED_CHARACTERS.addAndGet(weight) > CACHE_CHARACTERS) {
            CACHE.clear();
            CACHED_CHARACTERS.set(weight);
        }
        CACHE.put(schema, compiled);
        return compiled;
    }

    public JsonText text() {
        return text;
    }

    /** What is wrong with the value, each error with its path; empty if it fits. */
    public List<String> errors(JsonNode value) {
        return SchemaValidation.errors(schema, divides ? withExactIntegers(value.deepCopy()) : value, true);
    }

    /** For {@code multipleOf} the validator rounds an integer to a double, but takes a decimal as it is. */
    private static JsonNode withExactIntegers(JsonNode value) {
        if (value instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(withExactIntegers(field.getValue())));
        } else if (value instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(i -> array.set(i, withExactIntegers(array.get(i))));
        } else if (value.isIntegralNumber() && Math.abs(value.doubleValue()) >= 0x1p53) {
            return DecimalNode.valueOf(value.decimalValue());
        }
        return value;
    }

    /** Whether the value is this schema, or an answer filled into its outline. A lax schema would accept either. */
    boolean isEchoedBy(JsonNode value) {
        if (!value.isObject() || value.isEmpty()) {
            return false;
        }
        boolean fillsOutline = !tree.path("properties").has("properties") && declaresAnyOf(value.path("properties"));
        return fillsOutline || value.equals(tree);
    }

    /** Whether an object or array, right or wrong, could be an attempt at this schema. */
    boolean resembles(JsonNode value) {
        JsonNode type = tree.path("type");
        if (type.isTextual() && !type.asText().equals(value.isArray() ? "array" : "object")) {
            return false;
        }
        return value.isArray() || ((!tree.has("properties") || declaresAnyOf(value)) && !isEchoedBy(value));
    }

    private boolean declaresAnyOf(JsonNode object) {
        return object.propertyStream().anyMatch(field -> tree.path("properties").has(field.getKey()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof OutputSchema that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text.text();
    }
}
