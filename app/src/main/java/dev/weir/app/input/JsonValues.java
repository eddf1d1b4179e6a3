package dev.weir.app.input;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The items of a JSON array, or objects that follow each other. Brackets and quotation marks alone tell where a row
 * ends, so one with any other fault fails alone.
 */
final class JsonValues implements Rows {
    private static final String FIX = ". Correct the JSON there, or write one value a line in a .jsonl file";

    private final Source source;
    private final int maxBytes;
    private final JsonRequests requests;
    private boolean inArray;

    JsonValues(Source source, ReadOptions options, boolean isArray) throws IOException {
        this.source = source;
        this.maxBytes = options.limits().maxBytes();
        this.requests = new JsonRequests(options);
        this.inArray = isArray;
        if (isArray) {
            source.skipBlanks();
            source.read();
        }
    }

    @Override
    public @Nullable Row next() throws IOException {
        int first = source.skipBlanks();
        if (inArray && first == ']') {
            source.read();
            inArray = false;
            if (source.skipBlanks() != Source.END) {
                throw new InputException(source.line(), "there is more after the end of the array" + FIX);
            }
            return null;
        }
        if (first == Source.END && !inArray) {
            return null;
        }
        if (first == Source.END) {
            throw new InputException(source.line(), "the array is not closed, so the file may be cut off" + FIX);
        }
        if (inArray ? ",}".indexOf(first) >= 0 : first != '{') {
            throw new InputException(source.line(), "a row should start here" + FIX);
        }
        RawRow raw = value();
        int separator = source.skipBlanks();
        if (separator == ',') {
            source.read();
        } else if (inArray && separator != ']' && separator != Source.END) {
            throw new InputException(source.line(), "a comma is missing after the row of line " + raw.line() + FIX);
        }
        return requests.read(raw);
    }

    private RawRow value() throws IOException {
        var raw = new RawRow(source.line(), maxBytes);
        long depth = 0;
        boolean bare = "{[\"".indexOf(source.peek()) < 0;
        do {
            int next = source.read();
            if (next == Source.END) {
                throw new InputException(raw.line(), "the row that starts here is never closed" + FIX);
            }
            raw.add(next);
            switch (next) {
                case '"' -> restOfString(raw);
                case '{', '[' -> depth++;
                case '}', ']' -> depth--;
                default -> {}
            }
        } while (depth > 0 || (bare && ",]\n".indexOf(source.peek()) < 0));
        return raw;
    }

    private void restOfString(RawRow raw) throws IOException {
        boolean escaped = false;
        while (true) {
            if (source.peek() == '\n' || source.peek() == Source.END) {
                throw new InputException(source.line(), "a string is not closed" + FIX);
            }
            int next = source.read();
            raw.add(next);
            if (next == '"' && !escaped) {
                return;
            }
            escaped = next == '\\' && !escaped;
        }
    }
}
