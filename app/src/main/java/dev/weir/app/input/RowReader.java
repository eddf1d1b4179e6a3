package dev.weir.app.input;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads a file of any length as requests. A bad row fails alone. Not thread-safe. */
public final class RowReader implements AutoCloseable {
    private final InputStream in;
    private final Rows rows;

    private RowReader(InputStream in, Rows rows) {
        this.in = in;
        this.rows = rows;
    }

    /**
     * Starts reading, and takes over closing the stream if it succeeds.
     *
     * @param name the file's name, whose extension tells the format; without a known one, the content does
     * @throws InputException if the file is not text, or its header cannot be used
     */
    public static RowReader open(InputStream in, String name, ReadOptions options) throws IOException {
        var source = new Source(in);
        Rows rows = switch (Format.of(name, source.head())) {
            case JSON_LINES -> new JsonLines(source, options);
            case JSON_ARRAY -> new JsonValues(source, options, true);
            case JSON_OBJECTS -> new JsonValues(source, options, false);
            case CSV -> new CsvRows(source, options, ",;\t|");
            case TSV -> new CsvRows(source, options, source.head().contains("\t") ? "\t" : ",;|");
        };
        return new RowReader(in, rows);
    }

    /**
     * The next row, or null after the last.
     *
     * @throws InputException if the rest of the file cannot be trusted
     */
    public @Nullable Row next() throws IOException {
        return rows.next();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
