package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.weir.model.Json;
import dev.weir.model.Labelled;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints things as a table, or as JSON Lines. Rows may come without end, so the first of them set the widths. */
final class Listing<T> implements AutoCloseable {
    private static final int SAMPLE = 200;

    /** Users' and models' text could otherwise move the cursor, or hide what follows it. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private final Writer out;
    private final boolean json;
    private final Function<T, List<?>> cells;
    private final List<List<String>> held = new ArrayList<>();
    private int @Nullable [] widths;
    private long size;

    Listing(Terminal terminal, boolean json, List<String> headings, Function<T, List<?>> cells) {
        this.out = new BufferedWriter(new OutputStreamWriter(terminal.out(), UTF_8), 1 << 16);
        this.json = json;
        this.cells = cells;
        held.add(headings);
    }

    static String cell(@Nullable Object value) {
        if (value instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        return value == null
                ? "-"
                : value instanceof Labelled constant
                        ? constant.label()
                        : UNPRINTABLE.matcher(value.toString()).replaceAll(" ");
    }

    void add(T thing) throws IOException {
        size++;
        if (json) {
            out.append(Json.text(thing)).append('\n');
            return;
        }
        held.add(cells.apply(thing).stream().map(Listing::cell).toList());
        if (size >= SAMPLE) {
            release();
        }
    }

    void addAll(Iterable<T> things) throws IOException {
        for (T thing : things) {
            add(thing);
        }
    }

    long size() {
        return size;
    }

    @Override
    public void close() throws IOException {
        if (!json && size > 0) {
            release();
        }
        out.flush();
    }

    private void release() throws IOException {
        if (widths == null) {
            widths = IntStream.range(0, held.getFirst().size())
                    .map(column -> held.stream()
                            .mapToInt(row -> row.get(column).length())
                            .max()
                            .orElseThrow())
                    .toArray();
        }
        for (List<String> row : held) {
            for (int column = 0; column < row.size() - 1; column++) {
                out.append(Strings.padEnd(row.get(column), widths[column], ' ')).append("  ");
            }
            out.append(row.getLast()).append('\n');
        }
        held.clear();
    }
}
