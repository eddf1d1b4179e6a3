package dev.weir.app.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A CSV file's separator, and the line of its header. */
record CsvLayout(char separator, long headerLine) {
    private static final Pattern DECLARATION = Pattern.compile("(?i)\"?sep=([\\t -~])\"?[,;]*\\n");

    /** Works out the layout from the start of the file, and refuses one that could be read in two ways. */
    static CsvLayout of(String head, String separators) throws IOException {
        Matcher declaration = DECLARATION.matcher(head);
        boolean declared = declaration.lookingAt();
        long firstLine = declared ? 2 : 1;
        List<CsvSample> tables = new ArrayList<>();
        for (char separator : (declared ? declaration.group(1) : separators).toCharArray()) {
            CsvSample sample = CsvSample.of(head, separator, firstLine);
            if (sample.fit() > 0 && (declared || !isProse(sample))) {
                tables.add(sample);
            }
        }
        if (tables.isEmpty()) {
            return oneColumn(
                    CsvSample.of(head, CsvRecords.NO_SEPARATOR, firstLine).lines(), firstLine);
        }
        Comparator<CsvSample> bestFirst = Comparator.comparingLong(CsvSample::fit)
                .thenComparingInt(CsvSample::width)
                .reversed();
        tables.sort(bestFirst);
        CsvSample best = tables.getFirst();
        CsvSample.Line header = best.table().getFirst();
        if (tables.size() > 1 && bestFirst.compare(best, tables.get(1)) == 0) {
            throw new InputException(
                    header.number(),
                    "both '" + best.separator() + "' and '" + tables.get(1).separator()
                            + "' could separate the columns. Add a first line such as sep=" + best.separator());
        }
        CsvSample.Line first = best.lines().getFirst();
        if (!first.equals(header) && (!header.holdsNames() || (!declared && mayHeadOneColumn(best)))) {
            throw titleOrHeader(first);
        }
        return new CsvLayout(best.separator(), header.number());
    }

    /** Whether the separators are only punctuation in the values under a header of one column. */
    private static boolean isProse(CsvSample sample) {
        List<CsvSample.Line> table = sample.table();
        CsvSample.Line first = sample.lines().getFirst();
        return first.cells().size() == 1
                && (2 * sample.fit() <= table.size() || (table.getFirst().spaced() && !first.gapFollows()));
    }

    private static boolean mayHeadOneColumn(CsvSample sample) {
        CsvSample.Line first = sample.lines().getFirst();
        return first.cells().size() == 1
                && !first.gapFollows()
                && !first.cells().getFirst().contains(" ");
    }

    private static CsvLayout oneColumn(List<CsvSample.Line> lines, long firstLine) throws InputException {
        if (lines.isEmpty()) {
            return new CsvLayout(CsvRecords.NO_SEPARATOR, firstLine);
        }
        CsvSample.Line first = lines.getFirst();
        boolean setApart = lines.size() > 2
                && !lines.get(2).gapFollows()
                && (first.gapFollows() || lines.get(1).gapFollows());
        if (setApart && first.cells().getFirst().contains(" ")) {
            throw titleOrHeader(first);
        }
        return new CsvLayout(CsvRecords.NO_SEPARATOR, first.number());
    }

    private static InputException titleOrHeader(CsvSample.Line line) {
        return new InputException(
                line.number(),
                "this may be a title or the header. Delete any title. If it is the header,"
                        + " remove blank lines below it and quote the values that hold a separator");
    }
}
