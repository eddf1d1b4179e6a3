package dev.weir.app.demo;

import dev.weir.app.http.Service;
import dev.weir.app.ops.Operations;
import dev.weir.connectors.Daemons;
import dev.weir.model.Headers;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Both examples under a steady trickle of requests, for a look at the console. */
public record LiveDemo(Narrator out, Consumer<String> notices, CompletableFuture<?> stop) {
    private static final Duration PACE = Duration.ofMillis(250);

    public void run(int port) throws IOException, ConfigException {
        BothExamples.serve(port, notices, stop, this::trickle);
    }

    private void trickle(Service service) throws IOException {
        ScheduledExecutorService timer = Daemons.timer("weir-demo");
        try {
            if (service.start()) {
                var traffic = new Traffic();
                Operations operations = service.operations();
                var _ = timer.scheduleAtFixedRate(
                        () -> operations.submit(
                                operations.admission().admit(traffic.next(), null),
                                Map.of(Headers.TRIGGER, "demo"),
                                false),
                        0,
                        PACE.toMillis(),
                        TimeUnit.MILLISECONDS);
                out.tell("Weir is ready. The console is at " + service.url());
                out.tell(
                        "Both examples run against a simulated provider, whose first model goes down now and then. Ctrl-C stops it.");
            }
            service.await(_ -> timer.shutdownNow());
        } finally {
            timer.shutdownNow();
        }
    }
}
