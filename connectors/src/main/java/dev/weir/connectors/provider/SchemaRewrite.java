package dev.weir.connectors.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.connectors.provider.SchemaSubset.Demand;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Rewrites one schema into a provider's subset.
 *
 * <p>Dropping a constraint on values is sound, because Weir checks the whole schema afterwards. Dropping a keyword that
 * gives a value its shape is not: a constrained model could then never write the fields that it describes.
 */
final class SchemaRewrite {
    private static final String ROOT = "#";
    private static final int MAX_DEFINITIONS = 500;
    private static final Set<String> DEFINITIONS = Set.of("$defs", "definitions");
    private static final Set<String> SHAPES = Set.of("type", "enum", "const", "$ref", "anyOf", "oneOf");
    private static final Set<String> UNTRANSLATABLE = Set.of(
            "allOf",
            "if",
            "patternProperties",
            "prefixItems",
            "dependentSchemas",
            "dependencies",
            "unevaluatedProperties",
            "unevaluatedItems",
            "$dynamicRef",
            "$recursiveRef");

    private final SchemaSubset subset;
    private final JsonNode root;
    /** For the root and each definition, the ones that it refers to. */
    private final Map<String, Set<String>> references = new HashMap<>();

    private boolean sound = true;
    private boolean lossless = true;

    SchemaRewrite(SchemaSubset subset, JsonNode root) {
        this.subset = subset;
        this.root = root;
    }

    Optional<SchemaSubset.Fit> run() {
        ObjectNode rewritten = define(ROOT, root);
        for (String section : DEFINITIONS) {
            root.path(section)
                    .forEachEntry((name, schema) -> rewritten
                            .withObjectProperty("$defs")
                            .set(name, define("#/" + section + "/" + name, schema)));
        }
        require(!(root.has("$defs") && root.has("definitions")));
        require(references.size() <= MAX_DEFINITIONS);
        require(references.values().stream().allMatch(references.keySet()::containsAll));
        if (!sound || (subset.demands().contains(Demand.NO_RECURSION) && isRecursive())) {
            return Optional.empty();
        }
        return Optional.of(new SchemaSubset.Fit(JsonText.of(rewritten), lossless));
    }

    private ObjectNode define(String pointer, JsonNode schema) {
        var targets = new HashSet<String>();
        references.put(pointer, targets);
        return rewrite(schema, targets);
    }

    private ObjectNode rewrite(JsonNode schema, Set<String> targets) {
        ObjectNode out = Json.MAPPER.createObjectNode();
        require(SHAPES.stream().anyMatch(schema::has));
        schema.forEachEntry((keyword, value) -> translate(keyword, value, out, targets));
        boolean delegates = out.has("$ref") || out.has("anyOf");
        if (delegates) {
            // Closed objects cannot be combined, since each would refuse the other's fields.
            require(!out.has("properties")
                    && !out.has("required")
                    && !out.has("items")
                    && !(out.has("$ref") && out.has("anyOf")));
            require(!hasType(out, "object") && !(schema.has("anyOf") && schema.has("oneOf")));
        } else if (!out.has("type")) {
            require(out.path("enum").valueStream().allMatch(JsonNode::isTextual));
            out.put("type", "string");
        }
        if (out.has("$ref") && out.size() > 1) {
            lossless = false;
            out.retain("$ref");
        }
        require(!hasType(out, "array") || out.has("items"));
        if (hasType(out, "object")) {
            checkObject(out);
        }
        return out;
    }

    private void translate(String keyword, JsonNode value, ObjectNode out, Set<String> targets) {
        switch (keyword) {
            case "type", "title", "description", "required" -> out.set(keyword, value);
            case "$schema", "$id", "$comment", "$defs", "definitions" -> {}
            case "properties" -> {
                ObjectNode properties = out.putObject(keyword);
                value.forEachEntry((name, property) -> properties.set(name, rewrite(property, targets)));
            }
            case "additionalProperties" -> {
                require(value.isBoolean() && !value.booleanValue());
                out.set(keyword, value);
            }
            case "items" -> out.set(keyword, rewrite(value, targets));
            case "anyOf", "oneOf" -> {
                lossless &= keyword.equals("anyOf");
                ArrayNode choices = out.putArray("anyOf");
                value.forEach(choice -> choices.add(rewrite(choice, targets)));
            }
            case "enum", "const" -> {
                JsonNode choices =
                        keyword.equals("enum") ? value : out.arrayNode().add(value);
                require(!out.has("enum") && choices.valueStream().allMatch(JsonNode::isValueNode));
                out.set("enum", choices);
            }
            case "$ref" -> {
                targets.add(value.asText());
                out.put(keyword, value.asText().replace("#/definitions/", "#/$defs/"));
            }
            default -> {
                require(!UNTRANSLATABLE.contains(keyword));
                if (keyword.equals("format")
                        ? subset.formats().contains(value.asText())
                        : subset.constraints().contains(keyword)) {
                    out.set(keyword, value);
                } else {
                    lossless = false;
                }
            }
        }
    }

    private void checkObject(ObjectNode object) {
        JsonNode properties = object.path("properties");
        boolean freeForm = properties.isEmpty() && !object.has("additionalProperties");
        require(!freeForm && object.path("required").valueStream().allMatch(name -> properties.has(name.asText())));
        if (subset.demands().contains(Demand.EVERY_PROPERTY_REQUIRED)) {
            // Making an optional field required would have the model invent it, or write a null that the schema
            // refuses.
            require(object.path("required").size() == properties.size());
        }
        if (subset.demands().contains(Demand.CLOSED_OBJECTS)) {
            object.put("additionalProperties", false);
        }
    }

    /** Peels off what refers to nothing that is left. Whatever remains is part of a cycle, or leads to one. */
    private boolean isRecursive() {
        var left = new HashSet<>(references.keySet());
        boolean peeled = true;
        while (peeled) {
            peeled = left.removeIf(pointer ->
                    references.getOrDefault(pointer, Set.of()).stream().noneMatch(left::contains));
        }
        return !left.isEmpty();
    }

    private static boolean hasType(JsonNode schema, String name) {
        JsonNode type = schema.path("type");
        return type.asText().equals(name)
                || type.valueStream().anyMatch(each -> each.asText().equals(name));
    }

    private void require(boolean condition) {
        sound &= condition;
    }
}
