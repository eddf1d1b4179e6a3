package dev.weir.policy.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaLocation;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds references that leave a schema, even in parts that the validator would load only when a value gets there. */
final class SchemaReferences {
    private static final Pattern META_SCHEMA =
            Pattern.compile("https?://json-schema\\.org/draft(-0[467]|/2019-09|/2020-12)/(schema|meta/[-a-z]+)#?");
    private static final List<String> REFERENCES = List.of("$ref", "$dynamicRef", "$recursiveRef");
    private static final Set<String> HOLD_DATA = Set.of("const", "enum", "default", "examples", "example");
    private static final Set<String> HOLD_NAMED_SCHEMAS =
            Set.of("properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies");

    private final Set<String> embedded = new HashSet<>(Set.of(""));
    private final Map<String, String> referenceByDocument = new LinkedHashMap<>();

    private SchemaReferences() {}

    static boolean isMetaSchema(String address) {
        return META_SCHEMA.matcher(address).matches();
    }

    static void requireLocal(JsonNode schema) {
        var found = new SchemaReferences();
        found.visit(schema, "");
        found.referenceByDocument.forEach((document, reference) -> {
            if (!found.embedded.contains(document) && !isMetaSchema(document)) {
                throw new IllegalArgumentException("$ref \"" + Errors.shorten(reference, 100)
                        + "\" is not local, and Weir never fetches a schema. Copy it under $defs");
            }
        });
    }

    private void visit(JsonNode schema, String outerBase) {
        JsonNode id = schema.has("$id") ? schema.path("$id") : schema.path("id");
        String base = id.isTextual() ? document(outerBase, id.asText()) : outerBase;
        embedded.add(base);
        for (String keyword : REFERENCES) {
            if (schema.path(keyword).isTextual()) {
                String reference = schema.get(keyword).asText();
                referenceByDocument.putIfAbsent(document(base, reference), reference);
            }
        }
        schema.forEachEntry((keyword, value) -> {
            if (HOLD_DATA.contains(keyword)) {
                return;
            }
            if (value.isArray() || HOLD_NAMED_SCHEMAS.contains(keyword)) {
                value.forEach(child -> visit(child, base));
            } else {
                visit(value, base);
            }
        });
    }

    private static String document(String base, String reference) {
        String address = reference.split("#", -1)[0];
        if (address.isEmpty()) {
            return base;
        }
        return base.isEmpty()
                ? address
                : SchemaLocation.of(base).getAbsoluteIri().resolve(address).toString();
    }
}
