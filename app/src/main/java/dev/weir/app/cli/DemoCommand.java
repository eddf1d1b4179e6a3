package dev.weir.app.cli;

import dev.weir.app.batch.Progress;
import dev.weir.app.demo.AgentDemo;
import dev.weir.app.demo.InvoiceDemo;
import dev.weir.app.demo.LiveDemo;
import dev.weir.app.demo.ToolServer;
import dev.weir.policy.config.load.ConfigException;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        header = "See Weir work, with no key and no set-up.",
        description = "Sample invoices go through a real Kafka broker and a simulated provider that misbehaves.",
        subcommands = {DemoCommand.Agent.class, DemoCommand.Tools.class},
        footer = {"%nExample:", "  weir demo"})
final class DemoCommand extends Action {
    @Option(
            names = "--serve",
            description = "Keep both examples running under a trickle of requests, and serve the console.")
    boolean serve;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "With --serve, on 127.0.0.1 (default: 8080; 0 takes a free one).")
    int port = 8080;

    DemoCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, ConfigException {
        var progress = new Progress(terminal.err(), terminal.columns());
        if (serve) {
            new LiveDemo(
                            terminal::print,
                            progress::notice,
                            terminal.stopRequests().get())
                    .run(port);
        } else {
            new InvoiceDemo(terminal::print, progress, terminal.stopRequests().get()).run();
        }
        return Weir.DONE;
    }

    @Command(
            name = "agent",
            header = "See an agent use tools, wait for approval and remember.",
            description = "Runs examples/support-agent with a scripted planner.",
            footer = {"%nExample:", "  weir demo agent"})
    static final class Agent extends Action {
        Agent(Terminal terminal) {
            super(terminal);
        }

        @Override
        public Integer call() throws IOException, ConfigException {
            new AgentDemo(
                            terminal::print,
                            terminal.err()::println,
                            terminal.stopRequests().get())
                    .run();
            return Weir.DONE;
        }
    }

    @Command(
            name = "tools",
            header = "Serve the tools of examples/support-agent until stopped.",
            description = "For running that example with a real provider. Each call is printed, and no email is sent.",
            footer = {"%nExample:", "  weir demo tools"})
    static final class Tools extends Action {
        @Option(names = "--port", paramLabel = "PORT", description = "On 127.0.0.1 (default: 9000).")
        int port = 9000;

        Tools(Terminal terminal) {
            super(terminal);
        }

        @Override
        public Integer call() throws IOException {
            CompletableFuture<Void> stop = terminal.stopRequests().get();
            try (var tools = new ToolServer(port, Set.of(), call -> say("%s %s", call.tool(), call.arguments()))) {
                say("The tools are at %s", tools.url());
                stop.join();
            }
            return Weir.DONE;
        }
    }
}
