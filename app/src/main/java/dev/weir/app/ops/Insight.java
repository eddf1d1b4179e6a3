package dev.weir.app.ops;

import com.google.common.collect.Maps;
import dev.weir.client.Topic;
import dev.weir.ledger.Counts;
import dev.weir.ledger.Report;
import dev.weir.ledger.Search;
import dev.weir.policy.config.Config;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What can be read of a pipeline as a whole. Thread-safe; its methods block. */
public record Insight(Config config, Reading reading, Circuits circuits) {
    public Overview overview(Instant since, @Nullable String task) {
        return Overview.of(config, reading.recent(), circuits.now(), since, task, Instant.now());
    }

    public List<Report> report(Instant since, @Nullable String task) {
        Map<String, Counts> byTask = reading.fresh(Topic.EVENTS).tallies().since(since, Instant.now());
        return Report.of(task == null ? byTask : Maps.filterKeys(byTask, task::equals));
    }

    public Search.Page search(Search.Filter filter, @Nullable String before, int limit) {
        return reading.recent().search().find(filter, before, limit);
    }
}
