package dev.weir.policy.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;

/** One actor. It also lays out the store: states, rows and timers each have a key range of their own. */
record Address(char tag, String key) {
    private static final byte STATE = 's';
    private static final byte ROW = 'r';

    static final byte[] FIRST_STATE = {STATE};

    byte[] stateKey() {
        byte[] name = key.getBytes(UTF_8);
        return ByteBuffer.allocate(2 + name.length)
                .put(STATE)
                .put((byte) tag)
                .put(name)
                .array();
    }

    static Address ofStateKey(byte[] bytes, int offset) {
        return new Address((char) bytes[offset + 1], new String(bytes, offset + 2, bytes.length - offset - 2, UTF_8));
    }

    /** The length keeps one actor's rows apart from those of an actor whose key starts the same. */
    byte[] rowKey(String row) {
        byte[] name = key.getBytes(UTF_8);
        byte[] suffix = row.getBytes(UTF_8);
        return ByteBuffer.allocate(4 + name.length + suffix.length)
                .put(ROW)
                .put((byte) tag)
                .putShort((short) name.length)
                .put(name)
                .put(suffix)
                .array();
    }

    /** No UTF-8 text holds the byte that this adds. */
    static byte[] pastAllThatStartWith(byte[] prefix) {
        return Bytes.concat(prefix, new byte[] {(byte) 0xFF});
    }
}
