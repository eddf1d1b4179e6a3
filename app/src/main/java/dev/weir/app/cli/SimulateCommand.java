package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.simulator.Fault;
import dev.weir.simulator.Scenario;
import dev.weir.simulator.Simulator;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        header = "Run the simulated provider.",
        description = "It speaks the OpenAI, Anthropic and Gemini dialects, answers with a value that fits the"
                + " schema, and counts its calls at /stats.",
        footer = {"%nExample:", "  weir simulate --port 9100 --latency-ms 800 --fault server_error=0.1"})
final class SimulateCommand extends Action {
    @Option(names = "--host", description = "The address to listen on (default: 127.0.0.1).")
    String host = "127.0.0.1";

    @Option(names = "--port", description = "The port; 0 takes a free one (default: 9100).")
    int port = 9100;

    @Option(names = "--latency-ms", paramLabel = "MS", description = "How long an answer takes (default: 0).")
    long latencyMs;

    @Option(
            names = "--fault",
            paramLabel = "KIND=SHARE",
            description = "Spoil a share of the calls, from 0 to 1, with server_error, rate_limit, quota, hang, reset,"
                    + " truncated, invalid_json, refusal or empty.")
    Map<Fault, Double> faults = Map.of();

    @Option(names = "--requests-per-second", paramLabel = "N", description = "Answer 429 past this rate.")
    @Nullable
    Integer requestsPerSecond;

    @Option(names = "--tokens-per-minute", paramLabel = "N", description = "Answer 429 past this rate.")
    @Nullable
    Long tokensPerMinute;

    @Option(names = "--api-key", paramLabel = "KEY", description = "Refuse every other key.")
    @Nullable
    String apiKey;

    @Option(names = "--answer", paramLabel = "TEXT", description = "Always answer with this text.")
    @Nullable
    String answer;

    @Option(names = "--seed", description = "Makes the faults repeatable (default: 0).")
    long seed;

    SimulateCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        CompletableFuture<Void> stop = terminal.stopRequests().get();
        try (Simulator simulator = Simulator.start(host, port, scenario().script())) {
            say("The simulator is ready at %s (%<s/v1 for the openai dialect).", simulator.url());
            stop.join();
            say("It took %,d calls.", simulator.callCount());
            return Weir.DONE;
        } catch (IOException | IllegalArgumentException e) {
            throw new CannotRun("Cannot simulate: " + e.getMessage(), e);
        }
    }

    private Scenario scenario() {
        return new Scenario(
                Duration.ofMillis(latencyMs),
                faults,
                seed,
                apiKey,
                requestsPerSecond == null ? null : new Scenario.Limit(requestsPerSecond, Duration.ofSeconds(1)),
                tokensPerMinute == null ? null : new Scenario.Limit(tokensPerMinute, Duration.ofMinutes(1)),
                true,
                answer);
    }
}
