package dev.weir.connectors.provider;

import dev.weir.model.JsonText;
import java.util.Optional;
import java.util.Set;

/**
 * The part of JSON Schema that a provider can enforce.
 *
 * @param constraints the keywords that it takes besides those that give a value its shape
 * @param formats the string formats that it knows
 */
record SchemaSubset(Set<String> constraints, Set<String> formats, Set<Demand> demands) {
    enum Demand {
        CLOSED_OBJECTS,
        EVERY_PROPERTY_REQUIRED,
        NO_RECURSION
    }

    /** A schema within the subset. It is {@code lossless} if it kept every constraint and hint of the original. */
    record Fit(JsonText schema, boolean lossless) {}

    static final SchemaSubset OPENAI_STRICT = new SchemaSubset(
            Set.of(
                    "pattern",
                    "minimum",
                    "maximum",
                    "exclusiveMinimum",
                    "exclusiveMaximum",
                    "multipleOf",
                    "minItems",
                    "maxItems"),
            Set.of("date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"),
            Set.of(Demand.CLOSED_OBJECTS, Demand.EVERY_PROPERTY_REQUIRED));

    static final SchemaSubset ANTHROPIC = new SchemaSubset(
            Set.of(),
            Set.of("date-time", "date", "time", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"),
            Set.of(Demand.CLOSED_OBJECTS, Demand.NO_RECURSION));

    static final SchemaSubset GEMINI = new SchemaSubset(
            Set.of("minimum", "maximum", "minItems", "maxItems"),
            Set.of("date-time", "date", "time"),
            Set.of(Demand.NO_RECURSION));

    /** Empty if the provider could then no longer write some answer that the schema plainly means to allow. */
    Optional<Fit> fit(JsonText schema) {
        return new SchemaRewrite(this, schema.tree()).run();
    }
}
