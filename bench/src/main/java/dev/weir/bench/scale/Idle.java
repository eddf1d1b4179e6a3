package dev.weir.bench.scale;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Wait;
import dev.weir.bench.promise.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What an instance costs when it has worked and now has nothing to do. */
public final class Idle {
    private Idle() {}

    public static List<Finding> run(Path jar) throws IOException {
        try (var trial = new Trial(jar, Plain.SETUP, 1)) {
            Plain.warmUp(trial);
            return trial.conclude(evidence -> {
                Wait.pass(Duration.ofSeconds(20));
                double share = new Meters(trial.fleet().process(0)).coreShare(Duration.ofSeconds(30));
                return List.of(Finding.of(
                        "an idle instance uses under a twentieth of a core", share < 0.05, "%.1f%%", 100 * share));
            });
        }
    }
}
