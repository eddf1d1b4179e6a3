package dev.weir.app.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** The bytes of one row as they are read. Past the limit they are dropped, so that no row can fill the memory. */
final class RawRow {
    private final long line;
    private final int maxBytes;
    private byte[] bytes = new byte[256];
    private int length;
    private boolean overflowed;

    RawRow(long line, int maxBytes) {
        this.line = line;
        this.maxBytes = maxBytes;
    }

    void add(int next) {
        if (length == maxBytes) {
            overflowed = true;
            return;
        }
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.min(maxBytes, 2 * length));
        }
        bytes[length++] = (byte) next;
    }

    long line() {
        return line;
    }

    boolean overflowed() {
        return overflowed;
    }

    String text() throws CharacterCodingException {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 0, length)).toString();
    }
}
