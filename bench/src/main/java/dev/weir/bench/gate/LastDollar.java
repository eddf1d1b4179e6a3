package dev.weir.bench.gate;

import dev.weir.bench.harness.Batch;
import dev.weir.bench.harness.Calls;
import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.SimulatedProvider;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.simulator.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** 1,000 requests on two models race for a budget of one dollar. The bill is made from the provider's own log. */
record LastDollar(String name) implements Drill {
    private static final long MICROS_PER_DOLLAR = 1_000_000;
    private static final String TENANT = "thrifty";

    /** A model, with its prices in dollars per million tokens. */
    private record Priced(String model, int input, int output) {
        Setup setup() {
            return Setup.EMPTY
                    .model(model, "price: {input: %d, output: %d}, max_output_tokens: 1000".formatted(input, output))
                    .task(model, "models: " + model);
        }

        long billedMicros(SimulatedProvider provider) {
            Calls paid = provider.calls(model).answered();
            return paid.tokensIn() * input + paid.tokensOut() * output;
        }
    }

    private static final List<Priced> MODELS = List.of(new Priced("dear", 10, 30), new Priced("cheap", 1, 3));

    @Override
    public Setup setup() {
        return MODELS.stream()
                .map(Priced::setup)
                .reduce(Setup.EMPTY, Setup::and)
                .tenant(TENANT, "budget: {usd: 1, per: month}");
    }

    @Override
    public Verdict run(Testbed testbed) {
        // At 600 tokens an answer, the requests would cost about ten dollars.
        Scenario wordy = Models.UP.withLatency(Duration.ofMillis(500)).withAnswer("word ".repeat(480));
        MODELS.forEach(priced -> testbed.provider().play(priced.model(), wordy.script()));
        var batches = new ArrayList<Batch>();
        for (int round = 0; round < 50; round++) {
            MODELS.forEach(priced ->
                    batches.add(testbed.load().burst(Requests.of(priced.model()).from(TENANT), 10)));
        }
        Wait.until("every request to end", () -> batches.stream().allMatch(Batch::isDone));
        long billed = MODELS.stream()
                .mapToLong(priced -> priced.billedMicros(testbed.provider()))
                .sum();
        double share = (double) billed / MICROS_PER_DOLLAR;
        return Verdict.of(
                Finding.of("billed usage stays within $1", billed <= MICROS_PER_DOLLAR, "$%.6f", share),
                Finding.of("most of the budget is used", share > 0.5, "%.1f%%", 100 * share));
    }
}
