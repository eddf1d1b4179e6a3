package dev.weir.bench;

import dev.weir.bench.harness.Finding;
import dev.weir.bench.harness.Table;
import dev.weir.model.Labelled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** Runs drills one after another, each on a broker and a fleet of its own, and prints what they showed. */
abstract class DrillCommand<D extends Labelled> implements Callable<Integer> {
    @Mixin
    JarOption jar = new JarOption();

    abstract List<D> drills();

    abstract List<Finding> run(D drill, Path weir) throws IOException;

    @Override
    public Integer call() throws Exception {
        List<List<String>> rows = new ArrayList<>();
        int failed = 0;
        for (D drill : drills()) {
            System.err.println(drill.label());
            for (Finding finding : findings(drill, jar.path())) {
                rows.add(List.of(
                        drill.label(), finding.target(), finding.measured(), finding.passed() ? "pass" : "FAIL"));
                failed += finding.passed() ? 0 : 1;
                System.err.println(
                        "  " + (finding.passed() ? "pass: " : "FAIL: ") + finding.target() + ": " + finding.measured());
            }
        }
        System.out.println(Table.of(List.of("Drill", "Must show", "Measured", "Verdict"), rows));
        System.out.println((rows.size() - failed) + " passed, " + failed + " failed");
        return failed == 0 ? 0 : 1;
    }

    private List<Finding> findings(D drill, Path weir) {
        try {
            return run(drill, weir);
        } catch (IOException | IllegalStateException e) {
            return List.of(new Finding("the drill runs to its end", false, e.toString()));
        }
    }
}
