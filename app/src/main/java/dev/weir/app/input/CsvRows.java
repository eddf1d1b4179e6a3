package dev.weir.app.input;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes each record under the header the input of a request: an object of column names and strings. */
final class CsvRows implements Rows {
    private final ReadOptions options;
    private final CsvRecords records;
    private final List<String> header;
    private final @Nullable String idColumn;

    CsvRows(Source source, ReadOptions options, String separators) throws IOException {
        CsvLayout layout = CsvLayout.of(source.head(), separators);
        while (source.line() < layout.headerLine() && source.peek() != Source.END) {
            source.read();
        }
        this.options = options;
        this.records =
                new CsvRecords(source, layout.separator(), options.limits().maxBytes());
        this.header = header(records);
        this.idColumn = idColumn(header, options.idColumn(), layout.headerLine());
    }

    @Override
    public @Nullable Row next() throws IOException {
        for (RawRow raw = records.next(); raw != null; raw = records.next()) {
            if (raw.overflowed()) {
                return Row.tooLarge(raw.line(), null, options.limits());
            }
            List<String> cells = records.cells(raw).orElse(null);
            if (cells == null) {
                return Row.invalid(raw.line(), "text follows a quoted cell; double each \" inside a cell");
            }
            // Files that were joined end to end repeat their header.
            boolean repeatsHeader = header.size() > 1 && names(cells).equals(header);
            if (extent(cells) > 0 && !repeatsHeader) {
                return row(raw.line(), cells);
            }
        }
        return null;
    }

    private Row row(long line, List<String> cells) {
        if (cells.size() < header.size() || extent(cells) > header.size()) {
            int found = cells.size() < header.size() ? cells.size() : extent(cells);
            return Row.invalid(
                    line,
                    "the row has " + found + (found == 1 ? " cell" : " cells") + " and the header has "
                            + header.size());
        }
        Map<String, String> input = new LinkedHashMap<>();
        for (int i = 0; i < header.size(); i++) {
            if (!header.get(i).isEmpty()) {
                input.put(header.get(i), cells.get(i));
            } else if (!cells.get(i).isBlank()) {
                input.putIfAbsent("column_" + (i + 1), cells.get(i));
            }
        }
        String id = idColumn == null ? "" : input.getOrDefault(idColumn, "").strip();
        if (id.isEmpty() && options.idColumn() != null) {
            return Row.invalid(line, IdColumn.unusable(options.idColumn()));
        }
        Map<String, Object> request = new LinkedHashMap<>();
        if (!id.isEmpty()) {
            request.put("request_id", id);
        }
        if (options.task() != null) {
            request.put("task_type", options.task());
        }
        request.put("input", input);
        return Row.of(line, request, id.isEmpty() ? null : id, options.limits());
    }

    private static List<String> header(CsvRecords records) throws IOException {
        RawRow raw = records.next();
        if (raw == null) {
            return List.of();
        }
        if (raw.overflowed()) {
            throw new InputException(
                    raw.line(), "the header is larger than limits.max_bytes. Check that the file is CSV");
        }
        List<String> names = names(records.cells(raw)
                .orElseThrow(() -> new InputException(
                        raw.line(), "text follows a quoted name in the header. Double each \" inside a name")));
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw new InputException(raw.line(), "two columns are named \"" + name + "\". Rename one of them");
            }
        }
        return names;
    }

    private static @Nullable String idColumn(List<String> header, @Nullable String wanted, long line)
            throws InputException {
        Optional<String> found = IdColumn.among(header, requireNonNullElse(wanted, "request_id"));
        if (found.isEmpty() && wanted != null && !header.isEmpty()) {
            throw new InputException(
                    line,
                    "no column is named \"" + wanted + "\". Give --id-column one of: " + String.join(", ", header));
        }
        return found.orElse(null);
    }

    private static List<String> names(List<String> cells) {
        return cells.stream()
                .limit(extent(cells))
                .map(cell -> cell.replace('\u00A0', ' ').replace("\uFEFF", "").strip())
                .toList();
    }

    /** The number of cells up to the last that is not blank. */
    private static int extent(List<String> cells) {
        int extent = cells.size();
        while (extent > 0 && cells.get(extent - 1).isBlank()) {
            extent--;
        }
        return extent;
    }
}
