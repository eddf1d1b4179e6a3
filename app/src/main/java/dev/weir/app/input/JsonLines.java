package dev.weir.app.input;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One JSON value on each line. */
final class JsonLines implements Rows {
    private final Source source;
    private final int maxBytes;
    private final JsonRequests requests;

    JsonLines(Source source, ReadOptions options) {
        this.source = source;
        this.maxBytes = options.limits().maxBytes();
        this.requests = new JsonRequests(options);
    }

    @Override
    public @Nullable Row next() throws IOException {
        if (source.skipBlanks() == Source.END) {
            return null;
        }
        var raw = new RawRow(source.line(), maxBytes);
        for (int next = source.read(); next != '\n' && next != Source.END; next = source.read()) {
            raw.add(next);
        }
        return requests.read(raw);
    }
}
