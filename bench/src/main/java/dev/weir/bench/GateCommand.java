package dev.weir.bench;

import dev.weir.bench.gate.GateDrills;
import dev.weir.bench.gate.Report;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "gate",
        description = "Drill outages, limits, fairness and budgets on two instances, beside Resilience4j.")
@SuppressWarnings("NullAway.Init") // Picocli sets the spec.
final class GateCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    JarOption jar = new JarOption();

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    List<String> names = new ArrayList<>();

    @Override
    public Integer call() throws Exception {
        for (String name : names) {
            if (!GateDrills.names().contains(name)) {
                throw new ParameterException(spec.commandLine(), "There is no drill named " + name + ".");
            }
        }
        Report report = GateDrills.run(names.isEmpty() ? GateDrills.names() : names, jar.path());
        System.out.println(report.render());
        return report.failed() == 0 ? 0 : 1;
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return GateDrills.names().iterator();
        }
    }
}
