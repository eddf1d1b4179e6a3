package dev.weir.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.weir.app.fixture.Broker;
import dev.weir.app.fixture.Cli;
import dev.weir.app.fixture.WeirProcess;
import dev.weir.model.FailureReason;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.model.Result.Status;
import dev.weir.simulator.Response;
import dev.weir.simulator.Script;
import dev.weir.simulator.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunIT {
    private static final Script ECHO =
            call -> Response.answer("re: " + call.turns().getFirst());

    @TempDir
    Path folder;

    private final String prefix = Broker.newPrefix();
    private Simulator simulator;

    @BeforeEach
    void startSimulator() throws IOException {
        simulator = Simulator.start("127.0.0.1", 0, ECHO);
    }

    @AfterEach
    void stopSimulator() {
        simulator.close();
    }

    private void configure(String kafka, String task) throws IOException {
        Files.writeString(folder.resolve("weir.yaml"), kafka + """
                providers: {p: {base_url: '%s/v1'}}
                models: {m: {price: {input: 100, output: 100}, max_output_tokens: 100}}
                tasks: {t: {models: m, retry: {base_delay: 50ms}, %s}}
                """.formatted(simulator.url(), task));
    }

    private Cli run(String stdin, String... args) {
        String[] common = {
            "run",
            "-c",
            folder.resolve("weir.yaml").toString(),
            "--data-dir",
            folder.resolve("data").toString()
        };
        return Cli.run(
                Map.of(),
                stdin,
                Stream.concat(Stream.of(common), Stream.of(args)).toArray(String[]::new));
    }

    private static String rows(int count) {
        return IntStream.range(0, count)
                .mapToObj(row -> "{\"input\": \"n" + row + "\"}\n")
                .collect(Collectors.joining());
    }

    @Test
    void resultsComeInOrderAndASecondRunPaysOnlyForWhatFailedOrChanged() throws IOException {
        configure(Broker.section(prefix), "");
        simulator.script(call -> switch (call.turns().getFirst()) {
            case "slow" -> ECHO.respond(call).after(Duration.ofMillis(500));
            case "bad" -> Response.badRequest();
            case "refused" -> Response.refusal();
            default -> ECHO.respond(call);
        });
        String file = """
                {"input": "slow"}
                {"input": "bad"}
                {"input": oops}

                {"input": "refused"}
                {"request_id": "x", "input": "same"}
                {"request_id": "x", "input": "same"}
                {"request_id": "x", "input": "other"}
                """;
        Cli first = run(file, "-");

        assertThat(first.status()).isEqualTo(1);
        assertThat(first.results())
                .extracting(Result::requestId, Result::status, Result::failureReason)
                .containsExactly(
                        tuple("row-1", Status.SUCCESS, null),
                        tuple("row-2", Status.FAILED, FailureReason.BAD_REQUEST),
                        tuple("row-3", Status.FAILED, FailureReason.INVALID_REQUEST),
                        tuple("row-4", Status.TRIAGE, FailureReason.SAFETY_REFUSAL),
                        tuple("x", Status.SUCCESS, null),
                        tuple("x", Status.SUCCESS, null),
                        tuple("x", Status.FAILED, FailureReason.DUPLICATE_ID));
        assertThat(first.results().get(2).message()).startsWith("line 3: ");
        assertThat(simulator.callCount()).isEqualTo(4);

        simulator.script(ECHO);
        Cli second = run("{\"input\": \"new\"}\n" + file, "-");
        assertThat(second.results().subList(0, 3))
                .extracting(Result::requestId, Result::rawOutput)
                .containsExactly(tuple("row-1", "re: new"), tuple("row-2", "re: slow"), tuple("row-3", "re: bad"));
        assertThat(simulator.callCount()).isEqualTo(6);

        configure(Broker.section(prefix), "prompt: 'Now: {{input}}'");
        assertThat(run(file, "-", "--limit", "1").results())
                .extracting(Result::rawOutput)
                .containsExactly("re: Now: slow");
    }

    @Test
    void aWrongKeyStopsTheRunEarlyAndTheNextRunFinishesIt() throws IOException {
        configure(Broker.section(prefix), "");
        simulator.script(call -> Response.unauthorized());
        Cli stopped = run(rows(1_000), "-");

        assertThat(stopped.status()).isEqualTo(2);
        assertThat(stopped.err()).contains("20 auth failures in a row");
        assertThat(simulator.callCount()).isLessThan(200);

        simulator.script(ECHO);
        Cli resumed = run(rows(1_000), "-");
        assertThat(resumed.status()).isZero();
        assertThat(resumed.results())
                .extracting(Result::rawOutput)
                .isEqualTo(
                        IntStream.range(0, 1_000).mapToObj(row -> "re: n" + row).toList());
        assertThat(simulator.calls()).filteredOn(call -> call.status() == 200).hasSize(1_000);
    }

    @Test
    void maxCostStopsARunAndCountsAcrossResumesAndADryRunCallsNothing() throws IOException {
        configure(Broker.section(prefix), "");
        simulator.script(call -> Response.answer("word ".repeat(60)));
        assertThat(run(rows(40), "-", "--dry-run").out()).contains("40 to work", "Cost: about $0.40");
        assertThat(simulator.callCount()).isZero();
        assertThat(run(rows(40), "-", "--limit", "5").status()).isZero();

        for (String cap : List.of("0.1", "0.1", "0.2")) {
            Cli stopped = run(rows(40), "-", "--max-cost", cap);
            double billed = simulator.calls().stream()
                            .mapToLong(call -> call.tokensIn() + call.tokensOut())
                            .sum()
                    / 1e4;

            assertThat(stopped.status()).isEqualTo(2);
            assertThat(stopped.err()).contains("--max-cost", "pending");
            assertThat(stopped.results())
                    .hasSize((int) simulator.callCount())
                    .allMatch(result -> result.status() == Status.SUCCESS);
            assertThat(billed).isBetween(Double.parseDouble(cap) - 0.02, Double.parseDouble(cap));
        }
        assertThat(run(rows(40), "-").status()).isZero();
        assertThat(simulator.callCount()).isEqualTo(40);
    }

    @Test
    void aRunThatStopsEarlyPrintsTheEarlierResultsOfRowsThatItHasNotComeTo() throws IOException {
        configure(Broker.section(prefix), "");
        assertThat(run("{\"input\": \"n1999\"}", "-").status()).isZero();

        Cli stopped = run(rows(2_000), "-", "--max-cost", "0.012");

        assertThat(stopped.status()).isEqualTo(2);
        assertThat(stopped.results()).last().extracting(Result::rawOutput).isEqualTo("re: n1999");
        assertThat(stopped.err()).contains("1 already done");
    }

    @Test
    void anInterruptedRunPrintsWhatItPaidForAndTheTimeUntilTheNextUsesUpNoDeadline() throws Exception {
        configure(Broker.section(prefix), "max_latency_ms: 4000, rules: ['output != \"wrong\"']");
        Files.writeString(folder.resolve("rows.jsonl"), rows(2));
        simulator.script(call -> Response.answer(call.turns().getFirst().equals("n0") ? "right" : "wrong")
                .after(Duration.ofSeconds(2)));
        try (var interrupted = new WeirProcess(folder, "run", "rows.jsonl", "--data-dir", "data")) {
            await().atMost(Duration.ofSeconds(60)).until(() -> simulator.callCount() == 2);

            assertThat(interrupted.stop()).isEqualTo(2);
            assertThat(interrupted.results()).extracting(Result::rawOutput).containsExactly("right");
        }
        simulator.script(ECHO);
        await().pollDelay(Duration.ofSeconds(2)).until(() -> true);

        assertThat(run(rows(2), "-").results()).extracting(Result::rawOutput).containsExactly("right", "re: n1");
    }

    @Test
    void theRowsOfACsvFileAreInputs() throws IOException {
        configure(Broker.section(prefix), "prompt: '{{input.Text}}'");
        Path file = Files.writeString(folder.resolve("rows.csv"), "\uFEFFId;Text\r\n7;\"a;b\"\r\n\r\n8;c\r\n");

        assertThat(run("", file.toString(), "--id-column", "id").results())
                .extracting(Result::requestId, Result::rawOutput)
                .containsExactly(tuple("7", "re: a;b"), tuple("8", "re: c"));
    }

    @Test
    void aRunThatIsKilledWithItsEmbeddedBrokerResumesAndRepeatsOnlyLostCalls() throws Exception {
        configure("", "");
        Files.writeString(folder.resolve("rows.jsonl"), rows(40));
        simulator.script(call -> call.turns().getFirst().endsWith("7") ? Response.hang() : ECHO.respond(call));
        try (var killed = new WeirProcess(folder, "run", "rows.jsonl")) {
            await().atMost(Duration.ofSeconds(60)).until(() -> killed.err().contains("36/40"));
        }
        simulator.script(ECHO);

        try (var resumed = new WeirProcess(folder, "run", "rows.jsonl")) {
            assertThat(resumed.exit()).isZero();
            assertThat(resumed.results())
                    .hasSize(40)
                    .filteredOn(result -> result.attempts().getFirst().outcome() == Outcome.LOST)
                    .extracting(Result::rawOutput)
                    .containsExactly("re: n7", "re: n17", "re: n27", "re: n37");
            assertThat(resumed.err()).doesNotContain("WARN", "INFO", "SLF4J", "kafka");
            assertThat(simulator.callCount()).isEqualTo(44);
        }
    }

    @Test
    void theDemoTellsWhatHappenedToEachInvoice() throws Exception {
        try (var demo = new WeirProcess(folder, "demo")) {
            assertThat(demo.exit()).isZero();
            assertThat(demo.out())
                    .contains("simulated", "rule_violation", "critic_rejected", "fallback", "9 success, 1 triage");
        }
    }

    @Test
    void theAgentDemoTellsEachStepAndRepeatsNoTool() throws Exception {
        try (var demo = new WeirProcess(folder, "demo", "agent")) {
            assertThat(demo.exit()).isZero();
            assertThat(demo.out())
                    .containsSubsequence(
                            "fallback   cheap",
                            "sent back to the planner: send_email {\"to\":\"Example Freight\"",
                            "Paused for approval: send_email {\"to\":\"billing@example.com\"",
                            "Answer (success): \"We opened ticket T-1001, and confirmed it to billing@example.com.",
                            "(in parallel)",
                            "Answer (success, with no tool): \"It is T-1001.")
                    .containsPattern("503  key (\\w+)  create_ticket.*\\n +200  key \\1  create_ticket");
            assertThat(demo.out().lines().filter(line -> line.contains("  key ")))
                    .map(line -> line.strip().split(" +", -1)[3])
                    .containsExactly(
                            "search_docs",
                            "search_docs",
                            "create_ticket",
                            "create_ticket",
                            "send_email",
                            "search_docs");
        }
    }
}
