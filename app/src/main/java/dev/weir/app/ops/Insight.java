package dev.weir.app.ops;

import com.google.common.collect.Maps;
import dev.weir.client.Topic;
import dev.weir.ledger.Counts;
import dev.weir.ledger.Ledger;
import dev.weir.ledger.Report;
import dev.weir.ledger.Search;
import dev.weir.policy.config.Config;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What can be read of a pipeline as a whole. Thread-safe; its methods block. */
public record Insight(Config config, Reading reading, Circuits circuits) {
    /** For a page that asks again and again, so it takes the ledger as it is if {@code serve} keeps that up to date. */
    public Overview overview(Instant since, @Nullable String task) {
        return Overview.of(config, current(), circuits.now(), since, task, Instant.now());
    }

    public List<Report> report(Instant since, @Nullable String task) {
        Map<String, Counts> byTask = reading.fresh(Topic.EVENTS).tallies().since(since, Instant.now());
        return Report.of(task == null ? byTask : Maps.filterKeys(byTask, task::equals));
    }

    public Search.Page search(Search.Filter filter, @Nullable String before, int limit) {
        return current().search().find(filter, before, limit);
    }

    private Ledger current() {
        return config.ledger().follows()
                ? reading.asItIs()
                : reading.fresh(Topic.EVENTS, Topic.CASES, Topic.DLQ, Topic.REPLAYS);
    }
}
