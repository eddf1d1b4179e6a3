package dev.weir.app.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Divides CSV into records and cells. Records are cut out here, as the library would buffer one of any length. */
final class CsvRecords {
    /** The separator of a file with one column, in which a comma is just text. */
    static final char NO_SEPARATOR = '\0';

    private enum State {
        CELL_START,
        UNQUOTED,
        QUOTED,
        AFTER_QUOTE
    }

    private final Source source;
    private final char separator;
    private final int maxBytes;
    private final CSVFormat format;

    CsvRecords(Source source, char separator, int maxBytes) {
        this.source = source;
        this.separator = separator;
        this.maxBytes = maxBytes;
        this.format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }

    /** The next record, blank or not, or null at the end. */
    @Nullable
    RawRow next() throws IOException {
        if (source.peek() == Source.END) {
            return null;
        }
        var raw = new RawRow(source.line(), maxBytes);
        State state = State.CELL_START;

        for (int next = source.read();
                state == State.QUOTED || (next != '\n' && next != Source.END);
                next = source.read()) {
            raw.add(next);
            boolean strayQuote = state == State.AFTER_QUOTE && next != '"' && next != separator && next != ' ';
            // A quote that closes in the middle of a cell on a later line has swallowed the rows between.
            if (next == Source.END || (strayQuote && source.line() > raw.line())) {
                throw new InputException(
                        raw.line(), "a quoted cell is not closed. Close it, and double each \" inside it");
            }
            state = after(state, next);
        }
        return raw;
    }

    /** The record's cells, or empty if its quotation marks are out of place. */
    Optional<List<String>> cells(RawRow raw) throws IOException {
        String text;
        try {
            text = raw.text();
        } catch (CharacterCodingException e) {
            throw InputException.notUtf8(raw.line());
        }
        try (CSVParser parser = CSVParser.parse(text, format)) {
            return Optional.of(parser.stream().flatMap(CSVRecord::stream).toList());
        } catch (UncheckedIOException misquoted) {
            return Optional.empty();
        }
    }

    private State after(State state, int next) {
        if (state == State.QUOTED) {
            return next == '"' ? State.AFTER_QUOTE : State.QUOTED;
        }
        if (next == separator) {
            return State.CELL_START;
        }
        if (next == '"' && state != State.UNQUOTED) {
            return State.QUOTED;
        }
        return state == State.CELL_START && (next == ' ' || next == '\t') ? State.CELL_START : State.UNQUOTED;
    }
}
