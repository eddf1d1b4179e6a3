package dev.weir.client;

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

    private final @Nullable SchemaRegistry registry;
    private final Map<Integer, WriterSchema.FrameReader> readers = new ConcurrentHashMap<>();

    private Records(@Nullable SchemaRegistry registry) {
        this.registry = registry;
    }

    public static Records through(SchemaRegistry registry) {
        return new Records(registry);
    }

    public <T> T read(byte[] value, Class<T> type) {
        return Json.read(json(value), type);
    }

    /** The first record of a schema waits for the registry, through an outage too. */
    public byte[] json(byte[] value) {
        return Frame.isOn(value)
                ? readers.computeIfAbsent(Frame.schemaId(value), this::reader).json(value)
                : value;
    }

    private WriterSchema.FrameReader reader(int id) {
        if (registry == null) {
            throw new IllegalStateException("A record is in Avro, and no schema registry is set.");
        }
        while (true) {
            try {
                return registry.schema(id)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "The schema registry at " + registry + " has no schema " + id + "."))
                        .reader(Integer.MAX_VALUE, 2 * Json.DEEPEST);
            } catch (SchemaRegistry.Failure e) {
                if (e.refused()) {
                    throw new IllegalStateException(e.getMessage(), e);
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
