package dev.weir.bench.ledger;

import com.google.common.math.Quantiles;
import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.promise.Echo;
import dev.weir.client.Topic;
import dev.weir.model.Result;
import dev.weir.simulator.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two pipelines take bursts in turn: one with its ledger, metrics, alerts and an open console, and one with none. */
public final class Watching {
    private static final String PLAIN = "plain";
    private static final String FAILING = "failing";
    private static final String REVIEWED = "reviewed";
    private static final Setup SETUP = Echo.setup(PLAIN, "", "")
            .and(Echo.setup(FAILING, "", ""))
            .and(Echo.setup(REVIEWED, "", "review_when: 'true'"));
    private static final int WARM_UPS = 4;
    private static final int MEASURES = 5;

    private Watching() {}

    /** The ledger ends with ten bursts. {@code database} is PostgreSQL's address, or null for SQLite. */
    public static List<Finding> run(Path jar, int burst, @Nullable String database) throws IOException {
        try (var bare = new Testbed(jar, SETUP, 0, Set.of(Topic.RESULTS));
                var watched = new Testbed(jar, SETUP, 0, Set.of(Topic.RESULTS))) {
            start(bare, "ledger: {follow: false}\nmetrics: false\n");
            // The simulator stands in for a webhook. No alert is due before the bursts are over.
            start(
                    watched,
                    "notify: {webhook: '" + watched.provider().baseUrl() + "'}\n"
                            + (database == null
                                    ? ""
                                    : "ledger: {url: '" + database + "', schema: bench_" + System.currentTimeMillis()
                                            + "}\n"));
            var pages = new Pages(watched);
            List<Double> without = new ArrayList<>();
            List<Double> with = new ArrayList<>();
            for (int round = 0; round < WARM_UPS + MEASURES; round++) {
                without.add(rate(bare, burst, () -> {}));
                with.add(pages.whileOpen(() -> rate(watched, burst, pages::awaitLedger)));
                System.err.printf(
                        Locale.ROOT, "  %,.0f/s bare, %,.0f/s watched%n", without.get(round), with.get(round));
            }
            double bareRate = Quantiles.median().compute(without.subList(WARM_UPS, without.size()));
            double watchedRate = Quantiles.median().compute(with.subList(WARM_UPS, with.size()));
            watched.load().burst(Requests.of(FAILING).sized(2_048), burst / 2).awaitAnswers();
            watched.load()
                    .burst(Requests.of(REVIEWED).sized(2_048), burst - burst / 2)
                    .awaitAnswers();
            pages.awaitLedger();
            return Stream.concat(
                            Stream.of(Finding.of(
                                    "watching costs under 15 percent of the throughput",
                                    watchedRate > 0.85 * bareRate,
                                    "%.1f%%: %,.0f/s against %,.0f/s",
                                    100 * (1 - watchedRate / bareRate),
                                    watchedRate,
                                    bareRate)),
                            pages.time((WARM_UPS + MEASURES + 1L) * burst).stream())
                    .toList();
        }
    }

    private static void start(Testbed testbed, String settings) throws IOException {
        Files.writeString(testbed.fleet().config(), settings, StandardOpenOption.APPEND);
        testbed.provider().play(PLAIN, call -> Echo.answer(Echo.requestId(call)));
        testbed.provider().play(REVIEWED, call -> Echo.answer(Echo.requestId(call)));
        testbed.provider().play(FAILING, call -> Response.unauthorized());
        testbed.fleet().start(0);
        testbed.fleet().awaitReady(0);
    }

    /** Work that {@code settling} waits for counts too, so that a ledger cannot pass by falling behind. */
    private static double rate(Testbed testbed, int burst, Runnable settling) {
        Batch batch =
                testbed.load().burst(Requests.of(PLAIN).sized(2_048), burst).awaitAnswers();
        settling.run();
        Duration time = Duration.between(batch.startedAt(), Instant.now());
        if (batch.count(Result.Status.SUCCESS) != burst) {
            throw new IllegalStateException(
                    batch.count(Result.Status.SUCCESS) + " of " + burst + " requests succeeded");
        }
        return burst * 1e9 / time.toNanos();
    }
}
