package dev.weir.bench.gate;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Calls;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Testbed;
import dev.weir.model.Result;

/** Targets that several drills share. */
final class Targets {
    private Targets() {}

    static Finding used(int percent, long used, long allowed) {
        return Finding.of(
                "at least " + percent + "% used",
                100 * used >= percent * allowed,
                "%.1f%% (%,d of %,d)",
                100.0 * used / allowed,
                used,
                allowed);
    }

    static Finding rateLimitedUnder(String percent, Calls calls) {
        int refused = calls.rateLimited().count();
        double share = 100.0 * refused / calls.count();
        return Finding.of(
                "under " + percent + "% 429s",
                share < Double.parseDouble(percent),
                "%.2f%% (%,d of %,d)",
                share,
                refused,
                calls.count());
    }

    static Finding allEnd(Result.Status status, Batch batch) {
        long count = batch.count(status);
        return Finding.of(
                "every request ends as " + status.label(), count == batch.size(), "%,d of %,d", count, batch.size());
    }

    static Finding noDeadLetters(Testbed testbed, Batch batch) {
        int dead = testbed.collector().deadLetters(batch);
        return Finding.of(
                "nothing in the DLQ",
                dead == 0 && batch.isDone(),
                "%,d, with %,d unanswered",
                dead,
                batch.size() - batch.answers().size());
    }
}
