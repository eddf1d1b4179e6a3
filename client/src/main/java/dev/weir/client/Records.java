package dev.weir.client;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Json;
import dev.weir.model.avro.Frame;
import dev.weir.model.avro.WriterSchema;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Reads the records of Weir's public topics, whether they are JSON or Avro. Thread-safe. */
public final class Records {
    /** For a pipeline that writes JSON. */
    public static final Records JSON = new Records(null);

    private static final int TRIES = 5;

    private final @Nullable SchemaRegistry registry;
    private final Map<Integer, WriterSchema.FrameReader> readers = new ConcurrentHashMap<>();

    /** A record's schema cannot be had, which is no fault of the record's. The message gives the cause. */
    public static final class NoSchemaException extends RuntimeException {
        private NoSchemaException(String cause) {
            super(cause);
        }
    }

    private Records(@Nullable SchemaRegistry registry) {
        this.registry = registry;
    }

    public static Records through(SchemaRegistry registry) {
        return new Records(registry);
    }

    public <T> T read(byte[] value, Class<T> type) {
        return Json.read(json(value), type);
    }

    /** The first record of each schema waits for the registry. */
    public byte[] json(byte[] value) {
        return Frame.isOn(value) ? readerOf(value).json(value) : value;
    }

    /** Does that waiting now, for a caller that will hold a lock when it reads. */
    public void prepareFor(byte @Nullable [] value) {
        if (Frame.isOn(value)) {
            var _ = readerOf(requireNonNull(value));
        }
    }

    private WriterSchema.FrameReader readerOf(byte[] framed) {
        return readers.computeIfAbsent(Frame.schemaId(framed), this::lookUp);
    }

    private WriterSchema.FrameReader lookUp(int id) {
        if (registry == null) {
            throw new NoSchemaException("A record is in Avro, and no schema registry is set.");
        }
        for (int tries = 1; ; tries++) {
            try {
                return registry.schema(id)
                        .orElseThrow(() -> new NoSchemaException(
                                "The schema registry at " + registry + " has no schema " + id + "."))
                        .reader(Integer.MAX_VALUE, 2 * Json.DEEPEST);
            } catch (SchemaRegistry.Failure e) {
                if (e.refused() || tries == TRIES) {
                    throw new NoSchemaException(String.valueOf(e.getMessage()));
                }
                pause();
            }
        }
    }

    private static void pause() {
        try {
            Thread.sleep(1_000);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
