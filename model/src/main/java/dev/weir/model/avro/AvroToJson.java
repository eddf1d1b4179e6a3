package dev.weir.model.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Copies one Avro datum to plain JSON by its writer's schema. Fields are then read by name, which resolves any older or
 * newer schema. It builds no objects, so a forged length or count costs no more than the limit on the JSON's size.
 */
final class AvroToJson {
    /** The logical type of a string, and the name of a record around one, that holds any JSON value. */
    static final String JSON_TEXT = "json";

    private static final String JSON_RECORD = "dev.weir.Json";

    private final ByteArrayOutputStream json = new ByteArrayOutputStream();
    private final JsonFactory factory;
    private final BinaryDecoder in;
    private final JsonGenerator out;
    private final int inputBytes;
    private final int maxBytes;

    private AvroToJson(byte[] framed, JsonFactory generators, int maxBytes) throws IOException {
        this.inputBytes = framed.length - Frame.BYTES;
        this.in = DecoderFactory.get().binaryDecoder(framed, Frame.BYTES, inputBytes, null);
        this.out = generators.createGenerator(json);
        this.factory = generators;
        this.maxBytes = maxBytes;
    }

    static JsonFactory generators(int maxDepth) {
        return Json.factory(maxDepth)
                .rebuild()
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(maxDepth)
                        .build())
                .build();
    }

    static byte[] read(Schema schema, byte[] framed, JsonFactory generators, int maxBytes) {
        try {
            var copy = new AvroToJson(framed, generators, maxBytes);
            copy.value(schema);
            copy.out.close();
            if (!copy.in.isEnd()) {
                throw new IllegalArgumentException(
                        "more follows the Avro value, so it was written with another schema");
            }
            return copy.json.toByteArray();
        } catch (StreamConstraintsException e) {
            throw new TooLarge("it is nested too deep");
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("a field that must hold JSON does not: " + e.getOriginalMessage(), e);
        } catch (IOException
                | AvroRuntimeException
                | IndexOutOfBoundsException
                | UnsupportedOperationException
                | DateTimeException e) {
            throw new IllegalArgumentException("the bytes do not fit their Avro schema", e);
        }
    }

    private void value(Schema schema) throws IOException {
        if (json.size() > maxBytes) {
            throw new TooLarge("as JSON it has more than " + maxBytes + " bytes");
        }
        switch (schema.getType()) {
            case NULL -> out.writeNull();
            case BOOLEAN -> out.writeBoolean(in.readBoolean());
            case INT, LONG -> whole(in.readLong(), schema.getProp(LogicalType.LOGICAL_TYPE_PROP));
            case FLOAT -> out.writeNumber(in.readFloat());
            case DOUBLE -> out.writeNumber(in.readDouble());
            case ENUM -> out.writeString(schema.getEnumSymbols().get(in.readEnum()));
            case STRING ->
                string(bytes(in.readLong()), JSON_TEXT.equals(schema.getProp(LogicalType.LOGICAL_TYPE_PROP)));
            case BYTES -> binary(bytes(in.readLong()), schema);
            case FIXED -> binary(bytes(schema.getFixedSize()), schema);
            case UNION -> value(schema.getTypes().get(in.readIndex()));
            case ARRAY -> array(schema.getElementType());
            case MAP -> map(schema.getValueType());
            case RECORD -> record(schema);
        }
    }

    private void record(Schema schema) throws IOException {
        if (schema.getFullName().equals(JSON_RECORD)) {
            string(bytes(in.readLong()), true);
            return;
        }
        out.writeStartObject();
        for (Schema.Field field : schema.getFields()) {
            out.writeFieldName(field.name());
            value(field.schema());
        }
        out.writeEndObject();
    }

    private void array(Schema items) throws IOException {
        out.writeStartArray();
        for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
            for (long index = 0; index < block; index++) {
                value(items);
            }
        }
        out.writeEndArray();
    }

    private void map(Schema values) throws IOException {
        out.writeStartObject();
        for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
            for (long index = 0; index < block; index++) {
                out.writeFieldName(new String(bytes(in.readLong()), UTF_8));
                value(values);
            }
        }
        out.writeEndObject();
    }

    private void string(byte[] text, boolean isJson) throws IOException {
        if (isJson) {
            out.writeRawValue(JsonText.parse(text, factory).text());
        } else {
            out.writeUTF8String(text, 0, text.length);
        }
    }

    /** A model can read a date, and cannot read a count of days. */
    private void whole(long number, @Nullable String logicalType) throws IOException {
        Object time = switch (requireNonNullElse(logicalType, "")) {
            case "date" -> LocalDate.ofEpochDay(number);
            case "time-millis" -> LocalTime.MIDNIGHT.plus(number, ChronoUnit.MILLIS);
            case "time-micros" -> LocalTime.MIDNIGHT.plus(number, ChronoUnit.MICROS);
            case "timestamp-millis" -> Instant.ofEpochMilli(number);
            case "timestamp-micros" -> Instant.EPOCH.plus(number, ChronoUnit.MICROS);
            case "timestamp-nanos" -> Instant.EPOCH.plusNanos(number);
            case "local-timestamp-millis" -> LocalDate.EPOCH.atStartOfDay().plus(number, ChronoUnit.MILLIS);
            case "local-timestamp-micros" -> LocalDate.EPOCH.atStartOfDay().plus(number, ChronoUnit.MICROS);
            default -> null;
        };
        if (time == null) {
            out.writeNumber(number);
        } else {
            out.writeString(time.toString());
        }
    }

    private void binary(byte[] bytes, Schema schema) throws IOException {
        if (!(schema.getLogicalType() instanceof LogicalTypes.Decimal decimal)) {
            out.writeBinary(bytes);
        } else if (bytes.length > StreamReadConstraints.DEFAULT_MAX_NUM_LEN) {
            throw new TooLarge("it holds a number that is too long");
        } else {
            out.writeNumber(new BigDecimal(new BigInteger(bytes), decimal.getScale()));
        }
    }

    private byte[] bytes(long length) throws IOException {
        if (length < 0 || length > inputBytes) {
            throw new EOFException();
        }
        byte[] bytes = new byte[(int) length];
        in.readFixed(bytes);
        return bytes;
    }
}
