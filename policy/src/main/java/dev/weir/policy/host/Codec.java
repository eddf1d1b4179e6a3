package dev.weir.policy.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.dataformat.avro.AvroMapper;
import com.fasterxml.jackson.dataformat.avro.AvroSchema;
import dev.weir.policy.machine.Stored;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/**
 * Writes stored records in Avro's single-object encoding: a marker, the fingerprint of the schema, then the data.
 *
 * <p>The fingerprint tells both the type and its version. Every schema that was ever released is a resource, so old
 * bytes are read with the schema that wrote them and bound to today's record by field name. No registry is needed.
 */
public final class Codec {
    private static final byte[] MARKER = {(byte) 0xC3, 0x01};
    private static final int HEADER_BYTES = MARKER.length + Long.BYTES;

    private static final AvroMapper AVRO = AvroMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .build();

    private static final Map<String, Class<?>> TYPES = Machines.STORED.stream()
            .<Class<?>>flatMap(type -> type.isSealed() ? Stream.of(type.getPermittedSubclasses()) : Stream.of(type))
            .collect(Collectors.toUnmodifiableMap(Class::getSimpleName, type -> type));

    private static final Map<Class<?>, Format> FORMATS = new ConcurrentHashMap<>();
    private static final Map<Long, ObjectReader> READERS = new ConcurrentHashMap<>();

    private record Format(byte[] header, ObjectWriter writer) {}

    private Codec() {}

    public static byte[] encode(Stored record) {
        Format format = FORMATS.computeIfAbsent(record.getClass(), Codec::format);
        var out = new ByteArrayOutputStream(512);
        out.writeBytes(format.header());
        try {
            format.writer().writeValue(out, record);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** Throws {@link IllegalArgumentException} for bytes that no release up to this one wrote. */
    public static <T extends Stored> T decode(byte[] bytes, Class<T> type) {
        if (bytes.length < HEADER_BYTES || !Arrays.equals(bytes, 0, MARKER.length, MARKER, 0, MARKER.length)) {
            throw new IllegalArgumentException("The bytes are not a record of Weir's.");
        }
        long fingerprint = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(MARKER.length);
        try {
            return type.cast(READERS.computeIfAbsent(fingerprint, Codec::released)
                    .readValue(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES));
        } catch (IOException e) {
            throw new IllegalArgumentException("A record of Weir's is damaged.", e);
        }
    }

    /** Whether the bytes claim to be a stored record, of this release or of a later one. */
    public static boolean isMarked(byte @Nullable [] bytes) {
        return bytes != null && bytes.length >= HEADER_BYTES && bytes[0] == MARKER[0] && bytes[1] == MARKER[1];
    }

    static Collection<Class<?>> types() {
        return TYPES.values();
    }

    static Schema schemaOf(Class<?> type) {
        try {
            return AVRO.schemaFor(type).getAvroSchema();
        } catch (JsonMappingException e) {
            throw new IllegalArgumentException(type + " cannot be stored.", e);
        }
    }

    static String resourceName(long fingerprint) {
        return HexFormat.of().toHexDigits(fingerprint) + ".avsc";
    }

    private static Format format(Class<?> type) {
        Schema schema = schemaOf(type);
        long fingerprint = SchemaNormalization.parsingFingerprint64(schema);
        READERS.putIfAbsent(fingerprint, reader(schema));
        byte[] header = ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MARKER)
                .putLong(fingerprint)
                .array();
        return new Format(header, AVRO.writerFor(type).with(new AvroSchema(schema)));
    }

    private static ObjectReader released(long fingerprint) {
        try (InputStream in = Codec.class.getResourceAsStream(resourceName(fingerprint))) {
            if (in == null) {
                throw new IllegalArgumentException("A newer release of Weir wrote this record (schema "
                        + resourceName(fingerprint) + "). Upgrade this instance.");
            }
            return reader(new Schema.Parser().parse(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ObjectReader reader(Schema schema) {
        return AVRO.readerFor(requireNonNull(TYPES.get(schema.getName()), schema.getName()))
                .with(new AvroSchema(schema));
    }
}
