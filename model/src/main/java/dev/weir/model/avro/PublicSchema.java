package dev.weir.model.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.weir.model.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.RoundingMode;
import java.time.Instant;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** The published Avro schema of a record that Weir writes. */
public final class PublicSchema {
    public static final PublicSchema RESULT = new PublicSchema("result");
    public static final PublicSchema TRIAGE_CASE = new PublicSchema("triage_case");
    public static final PublicSchema DEAD_LETTER = new PublicSchema("dead_letter");
    public static final PublicSchema EVENT = new PublicSchema("event");
    public static final PublicSchema CIRCUIT_STATUS = new PublicSchema("circuit_status");

    private final String text;
    private final Schema schema;

    private PublicSchema(String name) {
        try (InputStream in = Json.class.getResourceAsStream("schemas/avro/" + name + ".avsc")) {
            this.schema = new Schema.Parser().parse(in);
            this.text = schema.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String text() {
        return text;
    }

    /** The record in Confluent's wire format. */
    public byte[] framed(int schemaId, Object record) {
        var bytes = new ByteArrayOutputStream();
        try {
            bytes.write(Frame.of(schemaId));
            write(schema, Json.MAPPER.valueToTree(record), EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Knows only the types that these schemas use. Each union is of null and one other. */
    private static void write(Schema schema, JsonNode value, Encoder out) throws IOException {
        switch (schema.getType()) {
            case UNION -> {
                boolean absent = value.isNull() || value.isMissingNode();
                out.writeIndex(absent ? 0 : 1);
                if (!absent) {
                    write(schema.getTypes().get(1), value, out);
                }
            }
            case RECORD -> {
                for (Schema.Field field : schema.getFields()) {
                    write(field.schema(), value.path(field.name()), out);
                }
            }
            case ARRAY -> {
                out.writeArrayStart();
                out.setItemCount(value.size());
                for (JsonNode item : value) {
                    out.startItem();
                    write(schema.getElementType(), item, out);
                }
                out.writeArrayEnd();
            }
            case STRING ->
                out.writeString(
                        value instanceof POJONode raw
                                ? ((RawValue) raw.getPojo()).rawValue().toString()
                                : value.asText());
            case BYTES ->
                out.writeBytes(
                        schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                                ? value.decimalValue()
                                        .setScale(decimal.getScale(), RoundingMode.HALF_UP)
                                        .unscaledValue()
                                        .toByteArray()
                                : value.binaryValue());
            case LONG ->
                out.writeLong(
                        value.isTextual() ? Instant.parse(value.textValue()).toEpochMilli() : value.longValue());
            case INT -> out.writeInt(value.intValue());
            case BOOLEAN -> out.writeBoolean(value.booleanValue());
            default -> throw new IllegalArgumentException("No public record holds a " + schema.getType());
        }
    }
}
