package dev.weir.bench.gate;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Setup;
import dev.weir.bench.harness.Testbed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trial of the gate. Its models and tasks are its own, so that many drills can share one fleet. */
interface Drill {
    String name();

    Setup setup();

    Verdict run(Testbed testbed);

    /** What a drill showed. The comparison is null unless the peer ran too. */
    record Verdict(List<Finding> findings, @Nullable Comparison comparison) {
        static Verdict of(Finding... findings) {
            return new Verdict(List.of(findings), null);
        }
    }
}
