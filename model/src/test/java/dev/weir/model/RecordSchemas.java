package dev.weir.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Derives the schemas of a public record from its Java definition. */
final class RecordSchemas {
    private record Property(String name, Type type, boolean nullable) {}

    private RecordSchemas() {}

    static String fileName(Class<?> type) {
        return snakeCase(type.getSimpleName());
    }

    static Schema avro(Class<?> type) {
        return avro(type, new HashMap<>());
    }

    static ObjectNode json(Class<?> type) {
        return Json.MAPPER
                .createObjectNode()
                .put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", type.getSimpleName())
                .setAll(json(type, false));
    }

    private static Schema avro(Type type, Map<Class<?>, Schema> named) {
        if (type instanceof ParameterizedType list) {
            return Schema.createArray(avro(list.getActualTypeArguments()[0], named));
        }
        Class<?> plain = (Class<?>) type;
        return switch (kind(plain)) {
            case "record" -> named.containsKey(plain) ? named.get(plain) : avroRecord(plain, named);
            // A string, so that a new constant breaks no reader.
            case "String", "enum" -> Schema.create(Schema.Type.STRING);
            case "JsonText" -> new LogicalType("json").addToSchema(Schema.create(Schema.Type.STRING));
            case "Instant" -> LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
            case "BigDecimal" -> LogicalTypes.decimal(19, 9).addToSchema(Schema.create(Schema.Type.BYTES));
            case "byte[]" -> Schema.create(Schema.Type.BYTES);
            case "int", "Integer" -> Schema.create(Schema.Type.INT);
            default -> Schema.create(Schema.Type.valueOf(kind(plain).toUpperCase(Locale.ROOT)));
        };
    }

    private static Schema avroRecord(Class<?> type, Map<Class<?>, Schema> named) {
        List<Schema.Field> fields = properties(type)
                .map(property -> property.nullable()
                        ? new Schema.Field(
                                property.name(),
                                Schema.createUnion(Schema.create(Schema.Type.NULL), avro(property.type(), named)),
                                null,
                                JsonProperties.NULL_VALUE)
                        : new Schema.Field(
                                property.name(),
                                avro(property.type(), named),
                                null,
                                property.type() instanceof ParameterizedType ? List.of() : null))
                .toList();
        named.put(type, Schema.createRecord(type.getSimpleName(), null, "dev.weir", false, fields));
        return named.get(type);
    }

    private static ObjectNode json(Type type, boolean nullable) {
        ObjectNode schema = Json.MAPPER.createObjectNode();
        if (type instanceof ParameterizedType list) {
            return schema.put("type", "array").set("items", json(list.getActualTypeArguments()[0], false));
        }
        Class<?> plain = (Class<?>) type;
        if (plain == JsonText.class) {
            return schema;
        }
        String name = switch (kind(plain)) {
            case "record" -> "object";
            case "int", "Integer", "long" -> "integer";
            case "BigDecimal" -> "number";
            case "boolean" -> "boolean";
            default -> "string";
        };
        schema.set("type", Json.MAPPER.valueToTree(nullable ? List.of(name, "null") : name));
        switch (kind(plain)) {
            case "Instant" -> schema.put("format", "date-time");
            case "byte[]" -> schema.put("contentEncoding", "base64");
            case "enum" -> schema.set("examples", Json.MAPPER.valueToTree(plain.getEnumConstants()));
            case "record" ->
                properties(plain).forEach(property -> {
                    schema.withObjectProperty("properties")
                            .set(property.name(), json(property.type(), property.nullable()));
                    if (!property.nullable()) {
                        schema.withArrayProperty("required").add(property.name());
                    }
                });
            default -> {}
        }
        return schema;
    }

    private static String kind(Class<?> type) {
        return type.isEnum() ? "enum" : type.isRecord() && type != JsonText.class ? "record" : type.getSimpleName();
    }

    private static Stream<Property> properties(Class<?> type) {
        return Stream.of(type.getRecordComponents()).flatMap(component -> {
            JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
            return component.getAccessor().isAnnotationPresent(JsonUnwrapped.class)
                    ? properties(component.getType())
                    : Stream.of(new Property(
                            renamed != null ? renamed.value() : snakeCase(component.getName()),
                            component.getGenericType(),
                            component.getAnnotatedType().isAnnotationPresent(Nullable.class)));
        });
    }

    private static String snakeCase(String name) {
        return new PropertyNamingStrategies.SnakeCaseStrategy().translate(name);
    }
}
