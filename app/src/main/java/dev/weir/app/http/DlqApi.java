package dev.weir.app.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.weir.app.ops.Backlog;
import dev.weir.app.ops.Operations;
import dev.weir.app.ops.Replayer;
import dev.weir.app.ops.Words;
import dev.weir.ledger.DeadLetters;
import dev.weir.ledger.Selection;
import io.vertx.core.MultiMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lists and replays dead letters. */
record DlqApi(Operations operations) {
    /** A call is answered only when Kafka has its replays, so one takes no more than fits this time. */
    private static final int SECONDS_PER_CALL = 20;

    private record Order(
            @Nullable List<String> from,
            @Nullable List<String> to,
            @Nullable String since,
            @Nullable String reason,
            @Nullable String task,
            @Nullable String tenantId,
            boolean all,
            boolean dryRun,
            @Nullable Double rate,
            @Nullable String toTask,
            @Nullable String by) {}

    private record Skipped(int partition, long offset, String why) {}

    /** {@code rest} are the fields that select what is left, and nothing that has failed since. */
    private record Report(
            long selected,
            long sent,
            List<Skipped> skipped,
            @Nullable Map<String, List<String>> rest) {}

    void addTo(Routes routes) {
        routes.get("/v1/dlq", this::list);
        routes.post("/v1/dlq/replay", this::replay);
    }

    private CompletableFuture<Answer> list(Exchange exchange) {
        MultiMap query = exchange.parameters();
        Selection selection = Words.selection(
                query.getAll("from"),
                query.getAll("to"),
                query.get("since"),
                query.get("reason"),
                query.get("task"),
                exchange.tenant(query.get("tenant_id")));
        return Answer.ok(Map.of(
                "data",
                operations.deadLetters("true".equals(query.get("replayed")) ? selection.withReplayed() : selection)));
    }

    private CompletableFuture<Answer> replay(Exchange exchange) {
        Order order = exchange.read(Order.class);
        List<String> from = requireNonNullElse(order.from(), List.of());
        List<String> to = requireNonNullElse(order.to(), List.of());
        if (!order.all()
                && Words.selection(from, to, order.since(), order.reason(), order.task(), order.tenantId())
                        .equals(Selection.ALL)) {
            throw ApiError.invalid(
                    "Select entries with from, to, since, reason, task or tenant_id, or set all to true.");
        }
        double rate = Words.rate(order.rate());
        Replayer replayer = operations.replayer(order.toTask(), exchange.by(order.by()));
        Backlog backlog = operations.backlog(Words.selection(
                from, to, order.since(), order.reason(), order.task(), exchange.tenant(order.tenantId())));
        if (order.dryRun()) {
            return Answer.ok(new Report(backlog.size(), 0, List.of(), null));
        }
        List<DeadLetters.Entry> some = ImmutableList.copyOf(Iterables.limit(
                backlog.entries(), (int) Math.ceil(Math.min(rate, Replayer.DEFAULT_RATE) * SECONDS_PER_CALL)));
        List<Skipped> skipped = new ArrayList<>();
        long sent = replayer.replay(some, rate, new Replayer.Listener() {
            @Override
            public boolean sent(long count) {
                return !exchange.abandoned().isDone();
            }

            @Override
            public void skipped(DeadLetters.Entry entry, String why) {
                skipped.add(new Skipped(entry.partition(), entry.offset(), why));
            }
        });
        return Answer.ok(new Report(
                backlog.size(),
                sent,
                skipped,
                !some.isEmpty() && some.size() < backlog.size() ? rest(backlog.after(some.getLast())) : null));
    }

    private static Map<String, List<String>> rest(List<DeadLetters.Span> spans) {
        return Map.of(
                "from",
                        spans.stream()
                                .map(span -> span.partition() + ":" + span.from())
                                .toList(),
                "to",
                        spans.stream()
                                .map(span -> span.partition() + ":" + span.to())
                                .toList());
    }
}
