package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import dev.weir.app.CannotRun;
import dev.weir.app.batch.CostCap;
import dev.weir.app.batch.Progress;
import dev.weir.app.demo.StandIns;
import dev.weir.app.eval.Baseline;
import dev.weir.app.eval.Evaluation;
import dev.weir.app.eval.Golden;
import dev.weir.app.eval.GoldenFile;
import dev.weir.app.eval.HtmlReport;
import dev.weir.app.eval.JUnitReport;
import dev.weir.app.eval.Score;
import dev.weir.app.eval.Scorecard;
import dev.weir.app.eval.TextReport;
import dev.weir.app.eval.Tolerance;
import dev.weir.model.Json;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import dev.weir.policy.config.load.EvalEdition;
import dev.weir.policy.money.Money;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "eval",
        header = "Run golden cases, and fail on a regression.",
        description = {
            "Runs the configuration on a broker of its own, with no caches. Models and read-only tools are called;"
                    + " a tool with side effects or approval never is. Exits 1 on a regression, which without"
                    + " a baseline is any failing case, and 2 if a case could not be evaluated."
        },
        sortOptions = false,
        footer = {"%nExample:", "  weir eval golden.jsonl --baseline baseline.json --junit eval.xml --html eval.html"})
final class EvalCommand extends Action {
    @Parameters(paramLabel = "FILE", description = "The golden cases, as JSON Lines or a JSON array.")
    Path file = Path.of("");

    @Option(names = "--baseline", paramLabel = "FILE", description = "Compare with this baseline.")
    @Nullable
    Path baseline;

    @Option(
            names = "--save-baseline",
            paramLabel = "FILE",
            description = "Save this run as a baseline, unless it regressed from --baseline.")
    @Nullable
    Path saveBaseline;

    @Option(
            names = "--max-cost-increase",
            paramLabel = "PERCENT",
            converter = Percent.class,
            description = "Over the baseline (default: 10).")
    BigDecimal costIncrease = BigDecimal.TEN;

    @Option(
            names = "--max-latency-increase",
            paramLabel = "PERCENT",
            converter = Percent.class,
            description = "Of a step's p95 over the baseline (default: 25).")
    BigDecimal latencyIncrease = BigDecimal.valueOf(25);

    @Option(
            names = "--latency-slack",
            paramLabel = "MS",
            description = "A p95 may always rise by this much (default: 1000).")
    long slackMs = 1_000;

    @Option(
            names = "--judge",
            paramLabel = "MODEL",
            description = "Applies the rubrics (default: the task's critic, else its first model).")
    @Nullable
    String judge;

    @Option(
            names = "--max-cost",
            paramLabel = "USD",
            description = "Stop before the cases and the judge have cost more.")
    @Nullable
    BigDecimal maxCost;

    @Option(names = "--concurrency", paramLabel = "N", description = "Cases at a time (default: 32).")
    int concurrency = 32;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Give a case up after this long (default: 300).")
    int timeoutS = 300;

    @Option(names = "--simulate", description = "Run an example against its scripted models and tools, with no key.")
    boolean simulate;

    @Option(names = "--junit", paramLabel = "FILE", description = "Write JUnit XML.")
    @Nullable
    Path junit;

    @Option(names = "--html", paramLabel = "FILE", description = "Write a report as one page.")
    @Nullable
    Path html;

    @Option(names = "--json", description = "Print the scorecard as one JSON object.")
    boolean json;

    static final class Percent implements picocli.CommandLine.ITypeConverter<BigDecimal> {
        @Override
        public BigDecimal convert(String text) {
            if (!text.matches("\\d+(\\.\\d+)?%?")) {
                throw new picocli.CommandLine.TypeConversionException("give a percentage, such as 10 or 2.5%");
            }
            return new BigDecimal(text.replace("%", ""));
        }
    }

    EvalCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        checkOptions();
        Baseline before = baseline == null ? null : Baseline.read(baseline);
        List<Score> scores = evaluate();
        var card = Scorecard.of(scores, before, new Tolerance(costIncrease, latencyIncrease, slackMs));
        terminal.print(json ? Json.text(card) : TextReport.of(card));
        if (junit != null) {
            write(junit, JUnitReport.of(card, file.toString()));
        }
        if (html != null) {
            write(html, HtmlReport.of(card, file + (simulate ? ", against scripted models" : "")));
        }
        if (saveBaseline != null) {
            if (card.verdict() == Scorecard.Verdict.PASSED || (before == null && card.errors() == 0)) {
                write(saveBaseline, Baseline.of(scores).text());
                say("Saved the baseline %s.", saveBaseline);
            } else {
                say(
                        "The baseline was not saved.%s",
                        card.errors() == 0 ? " To accept the regression, leave out --baseline." : "");
            }
        }
        return switch (card.verdict()) {
            case PASSED -> Weir.DONE;
            case REGRESSED -> Weir.SOME_FAILED;
            case INCOMPLETE -> Weir.CANNOT_RUN;
        };
    }

    private List<Score> evaluate() throws ConfigException, IOException {
        try (StandIns standIns = simulate ? new StandIns() : null) {
            Map<String, String> env = standIns == null ? terminal.env() : standIns.in(terminal.env());
            List<Golden> cases = GoldenFile.read(file, ConfigLoader.loadForEval(configFile, env, List.of()), judge);
            List<String> judges = cases.stream()
                    .map(Golden::judge)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            Config config = ConfigLoader.loadForEval(configFile, env, judges);
            if (standIns != null) {
                standIns.requireServes(config);
                say("The models are scripted, so this tests the pipeline's checks and no model. Costs are not real.");
            }
            return new Evaluation(
                            maxCost == null ? config : capped(config, maxCost, cases, judges),
                            concurrency,
                            Duration.ofSeconds(timeoutS),
                            new Progress(terminal.err(), terminal.columns()),
                            terminal.stopRequests().get())
                    .run(cases);
        }
    }

    private static Config capped(Config config, BigDecimal maxUsd, List<Golden> cases, List<String> judges) {
        CostCap.requirePrices(
                config,
                Stream.concat(cases.stream().map(Golden::task), judges.stream().map(EvalEdition::judgeTask)));
        return config.withRunCap("eval", Money.fromUsd(maxUsd));
    }

    private void checkOptions() throws IOException {
        if (concurrency < 1 || timeoutS < 1) {
            throw new CannotRun("--concurrency and --timeout must be 1 or more.");
        }
        if (slackMs < 0 || (maxCost != null && maxCost.signum() < 0)) {
            throw new CannotRun("--latency-slack and --max-cost must be 0 or more.");
        }
        // A report that cannot be written is better found out before the calls are paid for.
        for (Path output :
                Stream.of(junit, html, saveBaseline).filter(Objects::nonNull).toList()) {
            Path place = output.toAbsolutePath().normalize();
            if (Stream.of(file, configFile)
                    .anyMatch(input -> input.toAbsolutePath().normalize().equals(place))) {
                throw new CannotRun(output + " is an input of the eval, and would be overwritten. Name another file.");
            }
            MoreFiles.createParentDirectories(place);
            if (Files.isDirectory(place) || !Files.isWritable(Files.exists(place) ? place : place.getParent())) {
                throw new CannotRun("Cannot write " + output + ". Name a file in a folder that you may write to.");
            }
        }
    }

    private static void write(Path file, String text) {
        try {
            Files.write(file, text.getBytes(UTF_8));
        } catch (IOException e) {
            throw CannotRun.of("Cannot write " + file, e);
        }
    }
}
