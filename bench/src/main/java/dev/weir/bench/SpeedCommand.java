package dev.weir.bench;

import dev.weir.bench.speed.Contender;
import dev.weir.bench.speed.Measure;
import dev.weir.bench.speed.SpeedBenchmark;
import dev.weir.bench.speed.SpeedReport;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "speed",
        description = "Measure throughput and latency beside a bare loop, Parallel Consumer, DBOS and Temporal.")
final class SpeedCommand implements Callable<Integer> {
    @Mixin
    JarOption jar = new JarOption();

    @Parameters(paramLabel = "MEASURE", description = "instant, slow or latency (default: all).")
    List<Measure> measures = List.of(Measure.values());

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            description = "Any of weir, bare, parallel, dbos, temporal and temporal_local (default: all).")
    List<Contender> contenders = List.of(Contender.values());

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "The least load before a window (default: 25).")
    int warmUpSeconds = 25;

    @Option(names = "--window", paramLabel = "SECONDS", description = "The time that is measured (default: 10).")
    int windowSeconds = 10;

    @Override
    public Integer call() throws Exception {
        var benchmark = new SpeedBenchmark(
                measures, contenders, Duration.ofSeconds(warmUpSeconds), Duration.ofSeconds(windowSeconds));
        List<String> obstacles = warmUpSeconds < 1 || windowSeconds < 1
                ? List.of("The warm-up and the window must each last at least a second.")
                : benchmark.obstacles();
        if (!obstacles.isEmpty()) {
            obstacles.forEach(System.err::println);
            return 2;
        }
        SpeedReport report = benchmark.run(jar.path(), System.err::println);
        System.out.println(report.render());
        return report.failed() == 0 ? 0 : 1;
    }
}
