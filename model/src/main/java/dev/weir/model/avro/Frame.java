package dev.weir.model.avro;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Confluent's wire format: a zero byte and the id of a schema, then the data. No JSON starts like that. */
public final class Frame {
    public static final int BYTES = 1 + Integer.BYTES;

    private Frame() {}

    public static boolean isOn(byte @Nullable [] bytes) {
        return bytes != null && bytes.length >= BYTES && bytes[0] == 0;
    }

    public static int schemaId(byte[] framed) {
        return ByteBuffer.wrap(framed).getInt(1);
    }

    static byte[] of(int schemaId) {
        return ByteBuffer.allocate(BYTES).putInt(1, schemaId).array();
    }
}
