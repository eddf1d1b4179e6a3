package dev.weir.bench.scale;

import com.google.common.base.Stopwatch;
import dev.weir.bench.harness.Requests;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.promise.Conduct;
import dev.weir.bench.promise.Echo;
import dev.weir.bench.promise.Trial;
import java.io.IOException;

/** The healthy task of the drills of scale. */
final class Plain {
    static final String TASK = "plain";
    static final Setup SETUP = Echo.setup(TASK, "", "");
    static final Requests REQUESTS = Requests.of(TASK).sized(2_048);

    private Plain() {}

    /** Gets the code compiled, and the gate up to speed. */
    static void warmUp(Trial trial) throws IOException {
        trial.play(TASK, Conduct.INSTANT);
        seconds(trial, REQUESTS, 100_000);
    }

    /** From the first request of a burst to its last result. */
    static double seconds(Trial trial, Requests requests, int count) throws IOException {
        Stopwatch watch = Stopwatch.createStarted();
        trial.flood(() -> trial.send(requests, count).awaitAnswers());
        return watch.elapsed().toMillis() / 1e3;
    }
}
