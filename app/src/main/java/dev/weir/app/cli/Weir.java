package dev.weir.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Refused;
import dev.weir.client.Records;
import dev.weir.ledger.LedgerException;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. Data goes to stdout, and everything else to stderr. */
@Command(
        name = "weir",
        description = "Makes LLM calls dependable: requests in, checked answers out, on Kafka.",
        footer = {
            "%nExample:",
            "  weir demo",
            "%nExit status: 0 done; 1 some request ended in triage or failed, or an eval regressed; 2 it could not do the job."
        })
public final class Weir {
    static final int DONE = 0;
    static final int SOME_FAILED = 1;
    static final int CANNOT_RUN = 2;

    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InitCommand.class,
            CheckCommand.class,
            RunCommand.class,
            ServeCommand.class,
            SubmitCommand.class,
            ResultsCommand.class,
            ShowCommand.class,
            DlqCommand.class,
            TriageCommand.class,
            CircuitsCommand.class,
            ReportCommand.class,
            EvalCommand.class,
            ForgetCommand.class,
            TopicsCommand.class,
            SimulateCommand.class,
            WarmUpCommand.class,
            CompletionCommand.class);
    private static final Logger LOG = LoggerFactory.getLogger(Weir.class);

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @CommandLine.Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Weir() {}

    public static void main(String[] args) {
        System.exit(execute(Terminal.ofProcess(), args));
    }

    public static int execute(Terminal terminal, String... args) {
        var commands = new CommandLine(new Weir(), new CommandLine.IFactory() {
            @Override
            public <K> K create(Class<K> type) throws Exception {
                return Action.class.isAssignableFrom(type)
                        ? type.getDeclaredConstructor(Terminal.class).newInstance(terminal)
                        : CommandLine.defaultFactory().create(type);
            }
        });
        neededFor(args).forEach(commands::addSubcommand);
        commands.getCommandSpec().version("weir " + Weir.class.getPackage().getImplementationVersion());
        return commands.setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((fault, command, parsed) -> report(fault, terminal))
                .execute(args);
    }

    /** Reading every command's options is a tenth of a short command's time. */
    private static List<Class<?>> neededFor(String... args) {
        return COMMANDS.stream()
                .filter(type -> args.length > 0
                        && type != CompletionCommand.class
                        && type.getAnnotation(Command.class).name().equals(args[0]))
                .findFirst()
                .<List<Class<?>>>map(List::of)
                .orElse(COMMANDS);
    }

    private static int report(Exception fault, Terminal terminal) {
        LOG.error("The command failed", fault);
        switch (fault) {
            case CannotRun _, ConfigException _, LedgerException _, Records.NoSchemaException _ ->
                terminal.err().println(fault.getMessage());
            case Refused _ -> terminal.err().println(Listing.cell(fault.getMessage()));
            case IOException _, UncheckedIOException _, CompletionException _, KafkaException _ ->
                terminal.err().println(CannotRun.of("Weir had to stop", fault).getMessage());
            default -> fault.printStackTrace(terminal.err());
        }
        return CANNOT_RUN;
    }
}
