package dev.weir.bench;

import dev.weir.bench.harness.Table;
import dev.weir.bench.ways.Stage;
import dev.weir.bench.ways.Way;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ways",
        description = "Time each way in and out on one instance, with 2 KB prompts and an instant provider.")
final class WaysCommand implements Callable<Integer> {
    @Mixin
    JarOption jar = new JarOption();

    @Parameters(paramLabel = "WAY", description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    List<Way> ways = List.of(Way.values());

    @Option(names = "--many", description = "The larger number of records; the smaller is 10 (default: 100000).")
    int many = 100_000;

    @Override
    public Integer call() throws Exception {
        Map<String, List<String>> rows = new LinkedHashMap<>();
        try (var stage = new Stage(jar.path())) {
            Way.TOPIC.time(stage, many);
            stage.weir("results", "--limit", "1");
            for (int count : List.of(10, many)) {
                for (Way way : ways) {
                    way.time(stage, count).forEach((step, time) -> {
                        String seconds = String.format(Locale.ROOT, "%.2f s", time.toMillis() / 1e3);
                        System.err.println(step + ", " + count + ": " + seconds);
                        rows.computeIfAbsent(step, first -> new ArrayList<>(List.of(step)))
                                .add(seconds);
                    });
                }
            }
        }
        System.out.println(
                Table.of(List.of("Way", "10", String.format(Locale.ROOT, "%,d", many)), List.copyOf(rows.values())));
        return 0;
    }
}
