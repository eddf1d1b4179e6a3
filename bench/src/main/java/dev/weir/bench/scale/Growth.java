package dev.weir.bench.scale;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.promise.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Ten times the requests, or ten times the payload, may cost twelve times the time. */
public final class Growth {
    private Growth() {}

    public static List<Finding> run(Path jar) throws IOException {
        try (var trial = new Trial(jar, Plain.SETUP, 1)) {
            Plain.warmUp(trial);
            List<Finding> findings = List.of(
                    compare(
                            "300,000 requests against 30,000",
                            Plain.seconds(trial, Plain.REQUESTS, 30_000),
                            Plain.seconds(trial, Plain.REQUESTS, 300_000)),
                    payloads(trial, 1_000, 30_000),
                    payloads(trial, 10_000, 10_000),
                    payloads(trial, 100_000, 1_500));
            return trial.conclude(evidence -> findings);
        }
    }

    private static Finding payloads(Trial trial, int chars, int count) throws IOException {
        return compare(
                String.format(Locale.ROOT, "%,d requests of %,d KB against %,d KB", count, chars / 100, chars / 1_000),
                Plain.seconds(trial, Plain.REQUESTS.sized(chars), count),
                Plain.seconds(trial, Plain.REQUESTS.sized(10 * chars), count));
    }

    private static Finding compare(String what, double small, double large) {
        return Finding.of(
                what + " take at most 12 times as long",
                large <= 12 * small,
                "%.1f times: %.1f and %.1f s",
                large / small,
                large,
                small);
    }
}
