package dev.weir.app.batch;

import dev.weir.model.Event;
import java.io.PrintStream;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows how far a run is and why it waits: as a bar on a terminal, else as a line now and then. */
public final class Progress {
    private static final int BAR_CELLS = 12;
    private static final long REDRAW_MS = 100;
    private static final long LINE_EVERY_MS = 10_000;
    private static final long NEW_REASON_EVERY_MS = 1_000;
    private static final long STALLED_MS = 3_000;

    private final PrintStream err;
    private final int columns;
    private @Nullable Event wait;
    private long shownAt;
    private String shownReason = "";
    private long lastDone;
    private long lastDoneAt;
    private boolean drawn;

    /** A bar that made way for a result comes back at once, or a steady flow of results would hide it. */
    private boolean cleared;

    /** {@code columns} is the terminal's width, or 0 if there is no terminal. */
    public Progress(PrintStream err, int columns) {
        this.err = err;
        this.columns = columns;
    }

    void waiting(Event event) {
        if (wait == null
                || event.until() == null
                || wait.until() == null
                || event.until().isAfter(wait.until())) {
            wait = event;
        }
    }

    void show(Tally tally, long total, int runningCalls, long now) {
        long done = tally.done();
        if (lastDoneAt == 0) {
            shownAt = now;
        }
        if (done != lastDone || lastDoneAt == 0) {
            lastDone = done;
            lastDoneAt = now;
        }
        String reason = reason(runningCalls, now);
        String kind = reason.replaceAll("[\\d,]+", "");
        long pause = columns > 0
                ? REDRAW_MS
                : kind.isEmpty() || kind.equals(shownReason) ? LINE_EVERY_MS : NEW_REASON_EVERY_MS;
        if (now - shownAt < pause && !cleared) {
            return;
        }
        shownAt = now;
        shownReason = kind;
        String counts = String.format(Locale.ROOT, "%,d/%,d", done, total);
        String line = Stream.of(counts, tally.toString(), reason)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" | "));
        draw(line, done, total);
    }

    /** For work that only counts up. */
    public void count(String what, long done, long total, long now) {
        if (shownAt == 0) {
            shownAt = now;
        } else if (now - shownAt >= (columns > 0 ? REDRAW_MS : NEW_REASON_EVERY_MS)) {
            shownAt = now;
            draw(String.format(Locale.ROOT, "%,d/%,d %s", done, total, what), done, total);
        }
    }

    private void draw(String line, long done, long total) {
        if (columns == 0) {
            err.println(line);
            return;
        }
        int filled = (int) (BAR_CELLS * done / Math.max(1, total));
        String bar = "[" + "#".repeat(filled) + "-".repeat(BAR_CELLS - filled) + "] ";
        // The bar gives way to the words, and a line that wrapped could not be redrawn.
        String fitted = bar.length() + line.length() < columns ? bar + line : line;
        err.print("\r" + fitted.substring(0, Math.min(fitted.length(), columns - 1)) + "\u001b[K");
        drawn = true;
        cleared = false;
    }

    /** Says why Weir does not exit at once. */
    public void stopping(int runningCalls) {
        clear();
        if (runningCalls > 0) {
            err.printf(
                    Locale.ROOT,
                    "Stopping. Waiting for %,d running calls, so that none is paid twice; Ctrl-C gives them up.%n",
                    runningCalls);
        }
    }

    /** May be called from any thread. */
    public void notice(String text) {
        err.println(columns > 0 ? "\r\u001b[K" + text : text);
    }

    /** Makes way for other output. */
    public void clear() {
        if (drawn) {
            err.print("\r\u001b[K");
            drawn = false;
            cleared = true;
        }
    }

    private String reason(int runningCalls, long now) {
        if (wait != null) {
            Instant until = wait.until();
            if (until == null ? lastDoneAt > wait.at().toEpochMilli() + STALLED_MS : until.toEpochMilli() < now) {
                wait = null;
            } else {
                String time = until == null ? "" : " " + ((until.toEpochMilli() - now) / 1_000 + 1) + " s";
                return "waiting" + time + ": " + wait.detail() + (wait.model() == null ? "" : " on " + wait.model());
            }
        }
        if (now - lastDoneAt < STALLED_MS) {
            return "";
        }
        return runningCalls > 0
                ? String.format(Locale.ROOT, "waiting: %,d calls are running", runningCalls)
                : "waiting: work is queued in the pipeline";
    }
}
