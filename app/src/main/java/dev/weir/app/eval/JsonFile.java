package dev.weir.app.eval;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.app.CannotRun;
import dev.weir.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The values of a file: one a line, spread over lines, or in an array. It gathers the file's mistakes, each with its line. */
final class JsonFile {
    private static final int MOST_SHOWN = 50;
    /** What the parser says of its own settings is of no use to the file's author. */
    private static final String PARSER_ASIDES =
            "(?s)( \\((for|start marker|not recognized) |: enable `|: expected a valid).*";

    private static final Pattern NEXT_OBJECT = Pattern.compile("\\n(?=\\{)");

    private final Path path;
    private final Set<String> mistakes = new LinkedHashSet<>();

    JsonFile(Path path) {
        this.path = path;
    }

    /** Gives each value and its line to {@code reader}, and then throws if anything was wrong. */
    void read(BiConsumer<Entry, Integer> reader) {
        String text = text();
        char[] chars = text.toCharArray();
        Matcher next = NEXT_OBJECT.matcher(text);
        boolean isArray = text.stripLeading().startsWith("[");
        int from = 0;
        int linesBefore = 0;
        while (true) {
            int broken = readFrom(chars, from, linesBefore, isArray, reader);
            if (broken < 0 || isArray || !next.find(broken)) {
                break;
            }
            linesBefore += StringUtils.countMatches(text.substring(from, next.end()), '\n');
            from = next.end();
        }
        if (!mistakes.isEmpty()) {
            String more = mistakes.size() > MOST_SHOWN ? "\nAnd " + (mistakes.size() - MOST_SHOWN) + " more." : "";
            throw new CannotRun(mistakes.stream().limit(MOST_SHOWN).collect(Collectors.joining("\n")) + more);
        }
    }

    /** Gives the place where the first value that is not JSON starts, or -1. */
    private int readFrom(char[] chars, int from, int linesBefore, boolean isArray, BiConsumer<Entry, Integer> reader) {
        int start = -1;
        int line = 0;
        try (JsonParser in = Json.MAPPER.createParser(chars, from, chars.length - from)) {
            in.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            try {
                for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                    if (isArray
                            && (token == JsonToken.END_ARRAY
                                    || (token == JsonToken.START_ARRAY
                                            && in.getParsingContext()
                                                    .getParent()
                                                    .inRoot()))) {
                        continue;
                    }
                    start = from + (int) in.currentTokenLocation().getCharOffset();
                    int at = linesBefore + in.currentTokenLocation().getLineNr();
                    line = at;
                    reader.accept(new Entry(Json.MAPPER.readTree(in), mistake -> add(at, mistake)), at);
                    start = -1;
                }
                return -1;
            } catch (JsonProcessingException e) {
                int noticed = linesBefore + in.currentLocation().getLineNr();
                // A line that is never closed is noticed on the next one.
                String problem = e.getOriginalMessage().replaceFirst(PARSER_ASIDES, "");
                add(
                        start < 0 ? noticed : line,
                        "not valid JSON" + (start >= 0 && noticed != line ? " by line " + noticed : "") + ": " + problem
                                + ". Check the quotes, commas and brackets");
                return start >= 0
                        ? start
                        : Math.min(
                                chars.length, from + (int) in.currentLocation().getCharOffset());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(int line, String mistake) {
        mistakes.add(path + ":" + line + ": " + Plain.line(mistake));
    }

    private String text() {
        try {
            return Files.readString(path).replaceAll("(?m)^\uFEFF", "").replaceAll("\r\n?", "\n");
        } catch (CharacterCodingException e) {
            throw new CannotRun(path + ": the file is not UTF-8. Save it as UTF-8", e);
        } catch (IOException e) {
            throw CannotRun.of("Cannot read " + path, e);
        }
    }
}
