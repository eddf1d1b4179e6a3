package dev.weir.policy.check;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.PathType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks a schema against its draft and compiles it, with no way to load anything but the bundled meta-schemas. */
final class SchemaCompiler {
    private static final Pattern DRAFT = Pattern.compile("https?://json-schema\\.org/(?:(draft[-/][-\\d]+)/)?schema#?");
    private static final Map<String, SpecificationVersion> DRAFTS = Map.of(
            "draft-04", SpecificationVersion.DRAFT_4,
            "draft-06", SpecificationVersion.DRAFT_6,
            "draft-07", SpecificationVersion.DRAFT_7,
            "draft/2019-09", SpecificationVersion.DRAFT_2019_09,
            "draft/2020-12", SpecificationVersion.DRAFT_2020_12);
    private static final Map<SpecificationVersion, SchemaRegistry> REGISTRIES = new ConcurrentHashMap<>();

    private SchemaCompiler() {}

    static Schema compile(JsonNode source) {
        if (!source.isObject() && !source.isBoolean()) {
            throw new IllegalArgumentException("a schema must be an object, such as {\"type\": \"object\"}");
        }
        SpecificationVersion draft = draftOf(source);
        SchemaRegistry registry = REGISTRIES.computeIfAbsent(draft, SchemaCompiler::registry);
        try {
            Schema metaSchema = registry.getSchema(SchemaLocation.of(draft.getDialectId()));
            List<String> errors = SchemaValidation.errors(metaSchema, source, false);
            if (!errors.isEmpty()) {
                throw new IllegalArgumentException("not a valid JSON Schema: " + errors.getFirst());
            }
            SchemaReferences.requireLocal(source);
            Schema schema = registry.getSchema(withoutDraft(source));
            schema.initializeValidators();
            return schema;
        } catch (SchemaException e) {
            throw new IllegalArgumentException("not a valid JSON Schema: " + rootCause(e), e);
        } catch (StackOverflowError e) {
            throw new IllegalArgumentException("the schema, or its chain of $ref, is nested too deep", e);
        }
    }

    private static SpecificationVersion draftOf(JsonNode source) {
        if (!source.has("$schema")) {
            return SpecificationVersion.DRAFT_2020_12;
        }
        Matcher address = DRAFT.matcher(source.get("$schema").asText());
        SpecificationVersion draft =
                address.matches() ? DRAFTS.get(requireNonNullElse(address.group(1), "draft/2020-12")) : null;
        if (draft == null) {
            throw new IllegalArgumentException("$schema must name draft 4, 6, 7, 2019-09 or 2020-12 of JSON Schema");
        }
        return draft;
    }

    /** The registry stands for the draft, whose address people spell in more ways than the validator knows. */
    private static JsonNode withoutDraft(JsonNode source) {
        return source.has("$schema") ? source.<ObjectNode>deepCopy().without("$schema") : source;
    }

    private static SchemaRegistry registry(SpecificationVersion draft) {
        SchemaRegistryConfig config = SchemaRegistryConfig.builder()
                .locale(Locale.ENGLISH)
                .pathType(PathType.JSON_PATH)
                .regularExpressionFactory(SchemaPatterns::compile)
                .build();
        return SchemaRegistry.withDefaultDialect(
                draft,
                registry -> registry.schemaRegistryConfig(config)
                        .schemaLoader(loader -> loader.fetchRemoteResources(false)
                                .allow(address -> SchemaReferences.isMetaSchema(address.toString()))));
    }

    private static String rootCause(Throwable fault) {
        return Errors.shorten(
                String.valueOf(Throwables.getRootCause(fault).getMessage()).replaceFirst("^: ", ""), Errors.LONGEST);
    }
}
