package dev.weir.app.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * The bytes of a file, with its lines counted and every kind of line break read as {@code \n}. Rows can be told apart
 * before they are decoded, because no ASCII byte is ever part of another character in UTF-8.
 */
final class Source {
    static final int END = -1;
    private static final int HEAD_BYTES = 256 << 10;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final InputStream in;
    private byte[] buffer;
    private int position;
    private long line = 1;

    Source(InputStream in) throws IOException {
        this.in = in;
        this.buffer = in.readNBytes(HEAD_BYTES);
        int mark = BYTE_ORDER_MARK.length;
        this.position = buffer.length >= mark && Arrays.equals(buffer, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
    }

    /** The start of the file, loosely decoded, to tell its layout by. Valid only before reading. */
    String head() {
        return new String(buffer, position, buffer.length - position, UTF_8)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    /** The line of the next byte. */
    long line() {
        return line;
    }

    int peek() throws IOException {
        int next = peekRaw();
        return next == '\r' ? '\n' : next;
    }

    int read() throws IOException {
        int next = peekRaw();
        if (next == END) {
            return END;
        }
        position++;
        if (next != '\r' && next != '\n') {
            return next;
        }
        if (next == '\r' && peekRaw() == '\n') {
            position++;
        }
        line++;
        return '\n';
    }

    /** Moves to the next byte that is not white space, and returns it unread. */
    int skipBlanks() throws IOException {
        while (peek() == ' ' || peek() == '\t' || peek() == '\n') {
            read();
        }
        return peek();
    }

    private int peekRaw() throws IOException {
        if (position == buffer.length && buffer.length > 0) {
            buffer = in.readNBytes(HEAD_BYTES);
            position = 0;
        }
        return position < buffer.length ? buffer[position] & 0xFF : END;
    }
}
