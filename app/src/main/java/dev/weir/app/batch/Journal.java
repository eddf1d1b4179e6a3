package dev.weir.app.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.weir.app.runtime.DataDir;
import dev.weir.model.Json;
import dev.weir.model.Result;
import dev.weir.policy.config.Task;
import dev.weir.policy.money.Money;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What earlier runs in a data folder have submitted and got back, by row.
 *
 * <p>Each try of a row has a key of its own, which the flow knows as the request's identity. So submitting a try again
 * after a crash costs nothing, and a failed row is worked again under its next key.
 */
public final class Journal implements AutoCloseable {
    private static final String BOOKMARK = "bookmark";

    private final Shelf shelf;
    private Bookmark bookmark = new Bookmark("", "", Map.of());

    /** How far the results topic has been read. {@code epoch} starts every key that is made under this bookmark. */
    record Bookmark(String epoch, String topicId, Map<Integer, Long> offsets) {}

    /**
     * A row's latest try, and its result once there is one.
     *
     * @param account the cost cap that the try was made under, or the empty string
     * @param earlier what its earlier tries cost, by account
     */
    record Page(
            int attempt,
            Result.@Nullable Status status,
            boolean acted,
            @Nullable String requestId,
            String account,
            long cost,
            Map<String, Long> earlier) {

        static final Page BLANK = new Page(0, null, false, null, "", 0, Map.of());

        /** A row whose agent had side effects would have them again. A replay of its dead letter does not. */
        boolean isSettled() {
            return acted || status == Result.Status.SUCCESS || status == Result.Status.TRIAGE;
        }

        Map<String, Long> spent() {
            Map<String, Long> spent = new HashMap<>(earlier);
            spent.merge(account, cost, Long::sum);
            return spent;
        }

        Page next() {
            return new Page(attempt + 1, null, false, null, "", 0, spent());
        }

        Page under(String cap) {
            return new Page(attempt, status, acted, requestId, cap, cost, earlier);
        }

        Page with(Result result) {
            long amount = result.costUsd() == null ? 0 : Money.fromUsd(result.costUsd());
            return new Page(
                    attempt, result.status(), result.hadSideEffects(), result.requestId(), account, amount, earlier);
        }
    }

    /** A try that was submitted and has no result yet. */
    record Pending(String identity, String key, @Nullable String tenantId, String task, String definition) {}

    public Journal(DataDir dataDir) {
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
    String submit(Plan.Entry entry, Task task, @Nullable String account) {
        String identity = requireNonNull(entry.identity());
        Page last = page(identity);
        Page page = last.status() == null ? last : last.next();
        page = account == null ? page : page.under(account);
        if (!page.equals(last)) {
            shelf.putJson("page/" + identity, page);
        }
        String key = bookmark.epoch() + "/" + identity + "/" + page.attempt();
        shelf.putJson(
                "pending/" + identity, new Pending(identity, key, entry.tenantId(), task.name(), task.definition()));
        return key;
    }

    /** Keeps a result if it is for the latest try of one of this journal's rows, and then tells {@code kept}. */
    void record(String key, Supplier<byte[]> value, BiConsumer<String, Result> kept) {
        List<String> parts = Splitter.on('/').splitToList(key);
        if (parts.size() != 3 || !parts.getFirst().equals(bookmark.epoch())) {
            return;
        }
        String identity = parts.get(1);
        Page page = page(identity);
        if (parts.get(2).equals(String.valueOf(page.attempt()))) {
            byte[] json = value.get();
            Result result = Json.read(json, Result.class);
            shelf.put("result/" + identity, json);
            shelf.putJson("page/" + identity, page.with(result));
            shelf.delete("pending/" + identity);
            kept.accept(identity, result);
        }
    }

    List<Pending> pending() {
        return shelf.under("pending/", Pending.class);
    }

    /** Gives a try up, and ignores any result that comes for it. */
    void disown(String identity) {
        shelf.putJson("page/" + identity, page(identity).next());
        shelf.delete("pending/" + identity);
    }

    @Override
    public void close() {
        shelf.close();
    }

    private void save(Bookmark next) {
        if (!next.equals(bookmark)) {
            bookmark = next;
            shelf.putJson(BOOKMARK, next);
        }
    }
}
