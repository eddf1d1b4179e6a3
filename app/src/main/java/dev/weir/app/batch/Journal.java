package dev.weir.app.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.weir.app.runtime.DataDir;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.policy.config.Task;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What earlier runs in a data folder have submitted and got back, by row.
 *
 * <p>Each try of a row has a key of its own, which the flow knows as the request's identity. So submitting a try again
 * after a crash costs nothing, and a failed row is worked again under its next key.
 */
final class Journal implements AutoCloseable {
    private static final String BOOKMARK = "bookmark";

    private final Shelf shelf;
    private Bookmark bookmark = new Bookmark("", "", Map.of());

    /** How far the results topic has been read. {@code epoch} starts every key that is made under this bookmark. */
    record Bookmark(String epoch, String topicId, Map<Integer, Long> offsets) {}

    /** A row's latest try, and its result once there is one. */
    record Page(
            int attempt,
            Result.@Nullable Status status,
            @Nullable String requestId) {
        static final Page BLANK = new Page(0, null, null);
    }

    /** A try that was submitted and has no result yet. */
    record Pending(String identity, String key, @Nullable String tenantId, String task, String definition) {}

    Journal(DataDir dataDir) {
        this.shelf = new Shelf(dataDir.resolve("journal"), false);
        this.bookmark = requireNonNullElse(shelf.get(BOOKMARK, Bookmark.class), bookmark);
    }

    Bookmark bookmark() {
        return bookmark;
    }

    /** For when results may have been missed: no try under the old keys is waited for any more. */
    void beginEpoch(String topicId, Map<Integer, Long> offsets) {
        save(new Bookmark(UUID.randomUUID().toString().substring(0, 13), topicId, offsets));
    }

    void advance(Map<Integer, Long> offsets) {
        save(new Bookmark(bookmark.epoch(), bookmark.topicId(), offsets));
    }

    Page page(String identity) {
        return requireNonNullElse(shelf.get("page/" + identity, Page.class), Page.BLANK);
    }

    byte[] result(String identity) {
        return requireNonNull(shelf.get("result/" + identity));
    }

    /** Notes that a row is about to be submitted, and gives the key of its try. */
    String submit(Plan.Entry entry, Task task) {
        String identity = requireNonNull(entry.identity());
        Page page = page(identity);
        int attempt = page.status() == null ? page.attempt() : nextTry(identity);
        String key = bookmark.epoch() + "/" + identity + "/" + attempt;
        shelf.putJson(
                "pending/" + identity, new Pending(identity, key, entry.tenantId(), task.name(), task.definition()));
        return key;
    }

    /** Keeps a result if it is for the latest try of one of this journal's rows, and then tells {@code kept}. */
    void record(String key, byte[] json, BiConsumer<String, Result> kept) {
        List<String> parts = Splitter.on('/').splitToList(key);
        if (parts.size() != 3 || !parts.get(0).equals(bookmark.epoch())) {
            return;
        }
        String identity = parts.get(1);
        int attempt = page(identity).attempt();
        if (!parts.get(2).equals(String.valueOf(attempt))) {
            return;
        }
        Result result = Json.read(json, Result.class);
        shelf.put("result/" + identity, json);
        shelf.putJson("page/" + identity, new Page(attempt, result.status(), result.requestId()));
        shelf.delete("pending/" + identity);
        kept.accept(identity, result);
    }

    List<Pending> pending() {
        return shelf.under("pending/", Pending.class);
    }

    /** Stops waiting for a try, and ignores its result if one comes. */
    void disown(Pending pending) {
        nextTry(pending.identity());
        shelf.delete("pending/" + pending.identity());
    }

    @Override
    public void close() {
        shelf.close();
    }

    private int nextTry(String identity) {
        int attempt = page(identity).attempt() + 1;
        shelf.putJson("page/" + identity, new Page(attempt, null, null));
        return attempt;
    }

    private void save(Bookmark next) {
        if (!next.equals(bookmark)) {
            bookmark = next;
            shelf.putJson(BOOKMARK, next);
        }
    }
}
