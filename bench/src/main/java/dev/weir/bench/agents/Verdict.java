package dev.weir.bench.agents;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Testbed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Ends a drill, and keeps its files unless it passed. */
final class Verdict {
    /** Time for a record or a call that should not come to show itself. */
    static final Duration QUIET = Duration.ofSeconds(3);

    interface Drill {
        List<Finding> run() throws IOException;
    }

    private Verdict() {}

    static List<Finding> of(Testbed testbed, Drill drill) throws IOException {
        boolean passed = false;
        try {
            List<Finding> findings = drill.run();
            testbed.fleet().requireAlive();
            passed = findings.stream().allMatch(Finding::passed);
            return findings;
        } finally {
            if (!passed) {
                System.err.println("  The logs and topics are kept in " + testbed.keepFiles());
            }
        }
    }
}
