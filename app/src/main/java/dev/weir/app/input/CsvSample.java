package dev.weir.app.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The first records of a CSV file as one separator divides them, and where that puts the header. */
record CsvSample(char separator, List<Line> lines) {
    private static final int MOST_LINES = 50;
    private static final int LONGEST_NAME = 80;
    private static final Pattern NOT_A_NAME = Pattern.compile("[-+\\d.,:/ ]+|.*[:!]", Pattern.DOTALL);

    /** A record that is not blank. {@code spaced} tells that a space follows a separator, as in a sentence. */
    record Line(long number, List<String> cells, boolean spaced, boolean gapFollows) {
        int filled() {
            return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        boolean holdsNames() {
            return cells.stream()
                    .noneMatch(cell -> cell.length() > LONGEST_NAME
                            || NOT_A_NAME.matcher(cell).matches());
        }
    }

    static CsvSample of(String head, char separator, long firstLine) throws IOException {
        var records = new CsvRecords(
                new Source(new ByteArrayInputStream(head.getBytes(UTF_8))), separator, Integer.MAX_VALUE);
        List<Line> lines = new ArrayList<>();
        try {
            for (RawRow raw = records.next(); raw != null && lines.size() < MOST_LINES; raw = records.next()) {
                var line = new Line(
                        raw.line(),
                        records.cells(raw).orElse(List.of(raw.text())),
                        raw.text().contains(separator + " "),
                        false);
                if (line.number() >= firstLine && line.filled() > 0) {
                    lines.add(line);
                } else if (!lines.isEmpty()) {
                    Line last = lines.getLast();
                    lines.set(lines.size() - 1, new Line(last.number(), last.cells(), last.spaced(), true));
                }
            }
        } catch (InputException openQuote) {
            // The sample may end inside a cell, or this is the wrong separator. A real fault is met again in the file.

        }
        return new CsvSample(separator, lines);
    }

    /** The header and what follows it. */
    List<Line> table() {
        Map<Integer, Long> countByWidth = lines.stream()
                .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()));
        long commonest = countByWidth.values().stream().max(Long::compare).orElse(0L);
        int columns = lines.stream()
                .filter(line -> Objects.equals(countByWidth.get(line.cells().size()), commonest))
                .mapToInt(Line::filled)
                .max()
                .orElse(0);
        return lines.stream().dropWhile(line -> isTitle(line, columns)).toList();
    }

    /** How many lines of the table are as wide as its header, or 0 if that has a single cell. */
    long fit() {
        List<Line> table = table();
        return width() < 2
                ? 0
                : table.stream()
                        .filter(line ->
                                line.cells().size() == table.getFirst().cells().size())
                        .count();
    }

    int width() {
        return table().stream().findFirst().map(header -> header.cells().size()).orElse(0);
    }

    private static boolean isTitle(Line line, int columns) {
        if (line.filled() >= columns) {
            return false;
        }
        boolean startsWithUnnamedIndex = line.cells().getFirst().isBlank() && line.filled() == columns - 1;
        return !startsWithUnnamedIndex
                && (line.filled() == 1 || line.gapFollows() || line.spaced() || !line.holdsNames());
    }
}
