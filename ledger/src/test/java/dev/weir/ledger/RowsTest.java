package dev.weir.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.client.Cluster;
import dev.weir.client.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowsTest {
    @TempDir
    Path folder;

    @Test
    void anExecutionsRowHoldsItsModelsTimesCostAndLatestFeedback() {
        try (var stories = new Stories(folder, true)) {
            stories.execution(
                    "t",
                    "'user_id': 'u', 'model': 'b', 'fallback_used': true, 'fallback_depth': 1",
                    "call a timeout",
                    "retry a timeout",
                    "fallback b success",
                    "tool search success");
            for (int score : List.of(1, -1)) {
                stories.write()
                        .event(
                                Stories.json("{'execution_id': '00000000', 'request_id': 'r'}"),
                                Stories.json("{'type': 'feedback', 'feedback': {'score': " + score + "}}"));
            }

            assertThat(stories.write()
                            .database
                            .query(
                                    "SELECT triggered_by, input_hash, user_id, primary_model, fallback_model, planner_model, primary_latency_ms, cost, tools, feedback_score, status FROM executions",
                                    List.of(),
                                    RowsTest::cells))
                    .containsExactly(
                            "http hash u a b b 200 40000000 [{\"tool\":\"search\",\"outcome\":\"success\",\"duration_ms\":100}] -1 success");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneSettingKeepsAllWordsOutOfTheFile(boolean keepsPayloads) throws IOException {
        try (var stories = new Stories(folder, keepsPayloads)) {
            stories.execution(
                    "t",
                    "'raw_output': 'raw words', 'parsed_output': ['parsed words'], 'metadata': 'own words', 'actions': [{'tool': 'x', 'arguments': {'a': 'tool words'}}]",
                    "call a rule_violation quoted words",
                    "correction a success");
            stories.event(
                    Stories.json("{'execution_id': '00000000', 'request_id': 'r'}"),
                    Stories.json("{'type': 'command_refused', 'detail': 'It does not pass: edited words'}"));
            stories.event(
                    Stories.json("{'execution_id': '00000000', 'request_id': 'r'}"),
                    Stories.json("{'type': 'feedback', 'feedback': {'score': 1, 'comment': 'kind words'}}"));
            assertThat(stories.write().report(Stories.START).getFirst().accepted())
                    .isOne();
        }

        assertThat(new String(Files.readAllBytes(folder.resolve("ledger")), UTF_8).contains(" words"))
                .isEqualTo(keepsPayloads);
    }

    @Test
    void aSearchFindsByAnyIdAndItsPagesLeaveNothingOut() {
        try (var stories = new Stories(folder, true)) {
            for (int number = 0; number < 40; number++) {
                stories.execution(
                        "t",
                        "'tenant_id': '%s', '%s': 'shared'%s"
                                .formatted(
                                        number % 2,
                                        number % 3 == 0 ? "user_id" : "session_id",
                                        number % 5 == 0 ? ", 'status': 'failed'" : ""));
            }
            var search = new Search(stories.write().database);

            assertThat(all(search, new Search.Filter("shared", null, null, null, null)))
                    .isEqualTo(IntStream.range(0, 40)
                            .mapToObj(number -> Stories.id(39 - number))
                            .toList());
            assertThat(all(search, new Search.Filter(null, "failed", null, "t", "1")))
                    .containsExactly(Stories.id(35), Stories.id(25), Stories.id(15), Stories.id(5));
            assertThat(all(search, new Search.Filter("r" + Stories.id(7), null, null, null, null)))
                    .containsExactly(Stories.id(7));
            assertThat(all(search, new Search.Filter("r" + Stories.id(7), null, null, null, "0")))
                    .isEmpty();
            assertThat(all(search, new Search.Filter("' OR 1=1 --", null, null, null, null)))
                    .isEmpty();
        }
    }

    @Test
    void aRareRowIsFoundBehindStretchesThatHoldNone() {
        try (var stories = new Stories(folder, true)) {
            stories.database.update(
                    "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 110000) INSERT INTO executions (execution_id, run_key, request_id, task_type, accepted_at, updated_at) SELECT printf('%08d', i), '', '', CASE WHEN i IN (3, 60000, 60001) THEN 'rare' END, 0, 0 FROM n");

            assertThat(all(new Search(stories.database), new Search.Filter(null, null, null, "rare", null)))
                    .containsExactly(Stories.id(60_001), Stories.id(60_000), Stories.id(3));
        }
    }

    @Test
    void oneProcessAtATimeHoldsTheLeaseAndAnotherPipelineIsRefused() {
        try (var stories = new Stories(folder, true);
                var other = new Database(new Site.Sqlite(folder.resolve("ledger")), "another")) {
            var projection = new Projection(stories.database, Cluster.at("unused:1"), Records.JSON, true);
            Duration length = Duration.ofSeconds(10);

            assertThat(List.of(
                            projection.lease("one", Stories.START, length),
                            projection.lease("two", Stories.START.plusSeconds(9), length),
                            projection.lease("two", Stories.START.plusSeconds(11), length)))
                    .containsExactly(true, false, true);
            assertThatThrownBy(() -> Projection.positions(other)).hasMessageContaining("ledger.schema");
        }
    }

    private static List<String> all(Search search, Search.Filter filter) {
        List<String> found = new ArrayList<>();
        String before = null;
        do {
            Search.Page page = search.find(filter, before, 3);
            page.data().forEach(hit -> found.add(hit.executionId()));
            before = page.next();
        } while (before != null);
        return found;
    }

    private static String cells(ResultSet row) throws SQLException {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            cells.add(row.getString(column));
        }
        return String.join(" ", cells);
    }
}
