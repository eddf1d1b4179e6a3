package dev.weir.policy.host;

import static java.util.Objects.requireNonNull;

import dev.weir.policy.machine.Stored;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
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
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes stored records in Avro's single-object encoding: a marker, the fingerprint of the schema, then the data.
 *
 * <p>The fingerprint tells both the type and its version. Every schema that was ever released is a resource, so old
 * bytes are resolved against today's schema by Avro's own rules. No registry is needed.
 */
public final class Codec {
    private static final byte[] MARKER = {(byte) 0xC3, 0x01};
    private static final int HEADER_BYTES = MARKER.length + Long.BYTES;

    private static final Map<String, Class<?>> TYPES = Machines.STORED.stream()
            .<Class<?>>flatMap(type -> type.isSealed() ? Stream.of(type.getPermittedSubclasses()) : Stream.of(type))
            .collect(Collectors.toUnmodifiableMap(Class::getSimpleName, type -> type));

    private static final Map<Class<?>, Format> FORMATS = new ConcurrentHashMap<>();
    private static final Map<Long, Shape.Reader> READERS = new ConcurrentHashMap<>();

    private record Format(byte[] header, Shape.Writer writer) {}

    /** A stream that takes no lock, since the encoder hands it a few bytes at a time. */
    private static final class Sink extends OutputStream {
        private static final ThreadLocal<byte[]> SCRATCH = ThreadLocal.withInitial(() -> new byte[32 << 10]);

        private byte[] bytes = SCRATCH.get();
        private int size;

        @Override
        public void write(int value) {
            makeRoom(1);
            bytes[size++] = (byte) value;
        }

        @Override
        public void write(byte[] more, int offset, int length) {
            makeRoom(length);
            System.arraycopy(more, offset, bytes, size, length);
            size += length;
        }

        private void makeRoom(int more) {
            if (size + more > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more + 512));
            }
        }
    }

    private Codec() {}

    public static byte[] encode(Stored record) {
        Format format = FORMATS.computeIfAbsent(record.getClass(), Codec::format);
        var sink = new Sink();
        try {
            sink.write(format.header());
            format.writer().write(record, EncoderFactory.get().directBinaryEncoder(sink, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Arrays.copyOf(sink.bytes, sink.size);
    }

    /** Throws {@link IllegalArgumentException} for bytes that no release up to this one wrote. */
    public static <T extends Stored> T decode(byte[] bytes, Class<T> type) {
        if (!isMarked(bytes)) {
            throw new IllegalArgumentException("The bytes are not a record of Weir's.");
        }
        long fingerprint = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(MARKER.length);
        try {
            return type.cast(requireNonNull(READERS.computeIfAbsent(fingerprint, Codec::released)
                    .read(DecoderFactory.get().binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null))));
        } catch (IOException | AvroRuntimeException e) {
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

    static String resourceName(long fingerprint) {
        return HexFormat.of().toHexDigits(fingerprint) + ".avsc";
    }

    /** Reads what was written with any version of a stored type's schema. */
    static Shape.Reader reader(Schema written) {
        Shape today = Shape.of(requireNonNull(TYPES.get(written.getName()), written.getName()));
        if (SchemaNormalization.parsingFingerprint64(written)
                == SchemaNormalization.parsingFingerprint64(today.schema())) {
            return today.reader();
        }
        return in -> {
            Object resolved = new GenericDatumReader<>(written, today.schema()).read(null, in);
            var upgraded = new ByteArrayOutputStream();
            Encoder out = EncoderFactory.get().directBinaryEncoder(upgraded, null);
            new GenericDatumWriter<>(today.schema()).write(resolved, out);
            return today.reader().read(DecoderFactory.get().binaryDecoder(upgraded.toByteArray(), null));
        };
    }

    private static Format format(Class<?> type) {
        Shape shape = Shape.of(type);
        long fingerprint = SchemaNormalization.parsingFingerprint64(shape.schema());
        READERS.putIfAbsent(fingerprint, shape.reader());
        byte[] header = ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MARKER)
                .putLong(fingerprint)
                .array();
        return new Format(header, shape.writer());
    }

    private static Shape.Reader released(long fingerprint) {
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
}
