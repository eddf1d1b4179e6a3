package dev.weir.app.cli;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.app.CannotRun;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.policy.config.load.ConfigLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** What every command has. */
abstract class Action implements Callable<Integer> {
    final Terminal terminal;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "The configuration (default: weir.yaml).")
    Path configFile = Path.of("weir.yaml");

    Action(Terminal terminal) {
        this.terminal = terminal;
    }

    Config loadConfig() throws ConfigException {
        if (Files.notExists(configFile)) {
            throw new CannotRun("There is no " + configFile + ". Write one with `weir init`, or name one with -c.");
        }
        return ConfigLoader.load(configFile, terminal.env());
    }

    @FormatMethod
    void say(String format, Object... values) {
        terminal.err().println(String.format(Locale.ROOT, format, values));
    }
}
