package dev.weir.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final String FAILED = "'status': 'failed', 'failure_reason': 'auth', 'validation_status': 'skipped'";
    private static final String IN_TRIAGE =
            "'status': 'triage', 'final': false, 'failure_reason': '%s', 'validation_status': 'failed'";

    private Stories stories;

    @BeforeEach
    void open(@TempDir Path folder) {
        stories = new Stories(folder, true);
    }

    @AfterEach
    void close() {
        stories.close();
    }

    @Test
    void eachEventCountsOnceHoweverOftenItIsRead() {
        stories.execution("t", "", "call a success");
        stories.write().execution("t", "", "call a rate_limit", "retry a rate_limit", "retry a success");
        stories.write()
                .execution(
                        "t",
                        "'fallback_used': true",
                        "call a quota",
                        "fallback b invalid_output $.lines[3].total: \"x\" is not 12.5",
                        "correction b success");
        stories.execution(
                "t", IN_TRIAGE.formatted("invalid_output"), "call a invalid_output $.lines[0].total: \"y\" is not 7");
        stories.execution("t", FAILED, "call a auth");
        stories.execution("t", "'cached': true");

        Report report = stories.write().write().report(Stories.START).getFirst();

        assertThat(report.verdicts()).isEqualTo(Map.of("success", 4L, "triage", 1L, "failed", 1L));
        assertThat(report.passedAt()).isEqualTo(Map.of(1, 1L, 3, 2L));
        assertThat(report.firstAttemptRate()).isEqualTo(0.2);
        assertThat(report.firstAttemptIsPoor()).isTrue();
        assertThat(report.failuresByBucket())
                .isEqualTo(Map.of("transient", 2L, "schema", 2L, "quota", 1L, "request", 1L));
        assertThat(report.errors()).isEqualTo(Map.of("$.lines[N].total: \"…\" is not N", 2L));
        assertThat(report.rateLimitRetries()).isEqualTo(new Report.Collisions(2, 1));
        assertThat(report.fates()).containsExactly(new Report.Fate("model", "a", 6, 1, 1, 1));
        assertThat(report.costUsd()).isEqualByComparingTo("0.08");
        assertThat(report.costPerSuccessUsd()).isEqualByComparingTo("0.02");
        assertThat(report.retries()).isEqualTo(new Report.Retries(4, new BigDecimal("0.04"), 2));
        assertThat(report.cache().savedUsd()).isCloseTo(new BigDecimal("0.0233"), within(new BigDecimal("0.0001")));
    }

    @Test
    void anApprovalIsNoVerdictAndAToolsFallbackIsItsOwn() {
        stories.execution("t", IN_TRIAGE.formatted("approval_required"), "call a success");
        stories.execution(
                "t",
                "'actions': [{'tool': 'mirror', 'instead_of': 'search', 'status': 'ok'}]",
                "call a success",
                "tool search timeout",
                "tool mirror success",
                "call a success");

        Report report = stories.write().report(Stories.START).getFirst();

        assertThat(report.verdicts()).isEqualTo(Map.of("success", 1L));
        assertThat(report.firstAttemptRate()).isEqualTo(1);
        assertThat(report.fates())
                .contains(new Report.Fate("tool", "search", 1, 1, 0, 0), new Report.Fate("tool", "mirror", 1, 0, 0, 0));
    }

    @Test
    void anUnknownPriceIsNeverShownAsFree() {
        stories.execution("t", "'cost_usd': null, 'tokens_in': 5", "call a success");

        assertThat(stories.write().report(Stories.START).getFirst())
                .returns(1L, Report::unpriced)
                .returns(null, Report::costPerSuccessUsd);
    }

    @Test
    void aReportStartsAtItsMinuteAcrossHoursAndDays() {
        for (int step = 0; step < 200; step++) {
            stories.now = Stories.START.plus(Duration.ofMinutes(13L * step));
            stories.execution(step % 2 == 0 ? "even" : "odd", "'latency_ms': " + 10 * (step + 1), "call a success");
        }
        stories.write();

        for (int first : List.of(0, 1, 7, 63, 198)) {
            List<Report> reports = stories.report(Stories.START.plus(Duration.ofMinutes(13L * first)));
            assertThat(reports.get(2)).returns(null, Report::task).returns(200L - first, Report::accepted);
        }
        Report.Timing whole = stories.report(Stories.START).get(2).steps().getFirst();
        assertThat(whole.p50Ms()).isCloseTo(1_000, withinPercentage(6));
        assertThat(whole.p95Ms()).isCloseTo(1_900, withinPercentage(6));
    }

    @Test
    void aChoreAddsOnlyItsCostAndNoTallyHoldsACallersOrACriticsWords(@TempDir Path folder) {
        try (var stories = new Stories(folder, true)) {
            stories.execution("t", "", "critic a critic_rejected it names a person", "call a success");
            stories.execution("t#facts", "", "call a success");
            stories.event(
                    Stories.json("{'execution_id': 'x', 'request_id': 'x', 'task_type': 'order-4711'}"),
                    Stories.json(
                            "{'type': 'finished', 'result': {'request_id': 'x', 'status': 'failed', 'final': true, 'failure_reason': 'unknown_task', 'attempts': []}}"));

            var byTask = new Tallies(stories.write().database).since(Stories.START, Stories.START);

            assertThat(byTask).containsOnlyKeys("", "t");
            assertThat(byTask.get("t").json()).contains("The critic rejected").doesNotContain("person");
            assertThat(Report.of(byTask))
                    .filteredOn(report -> "t".equals(report.task()))
                    .extracting(Report::accepted, report -> report.costUsd().doubleValue())
                    .containsExactly(tuple(1L, 0.03));
        }
    }
}
