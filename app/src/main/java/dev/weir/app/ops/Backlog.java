package dev.weir.app.ops;

import com.google.common.collect.FluentIterable;
import dev.weir.ledger.DeadLetters;
import dev.weir.ledger.Selection;
import java.util.List;
import java.util.stream.Stream;

/** The entries of a selection as the DLQ stood at one moment. Those that come later, as a replay's failures do, are not in it. */
public final class Backlog {
    private static final int PAGE = 1_000;

    private final DeadLetters index;
    private final Selection selection;
    private final List<DeadLetters.Span> spans;

    Backlog(DeadLetters index, Selection selection) {
        this.index = index;
        this.selection = selection;
        this.spans = index.spans(selection);
    }

    public long size() {
        return spans.stream().mapToLong(DeadLetters.Span::count).sum();
    }

    /** How many are still in the selection, as of the ledger's last read. */
    public long left() {
        return spans.stream().mapToLong(span -> index.count(selection, span)).sum();
    }

    /** Where the entries that follow one lie. */
    public List<DeadLetters.Span> after(DeadLetters.Entry entry) {
        return spans.stream()
                .filter(span -> span.partition() > entry.partition()
                        || (span.partition() == entry.partition() && span.to() > entry.offset()))
                .map(span -> span.partition() > entry.partition()
                        ? span
                        : new DeadLetters.Span(span.partition(), entry.offset() + 1, span.to(), span.count()))
                .toList();
    }

    /** By partition and offset, a page at a time. */
    public Iterable<DeadLetters.Entry> entries() {
        return FluentIterable.from(spans).transformAndConcat(this::pages).transformAndConcat(page -> page);
    }

    private Iterable<List<DeadLetters.Entry>> pages(DeadLetters.Span span) {
        return () -> Stream.iterate(
                        index.page(selection, span, -1, PAGE),
                        page -> !page.isEmpty(),
                        page -> index.page(selection, span, page.getLast().offset(), PAGE))
                .iterator();
    }
}
