package dev.weir.app.cli;

import dev.weir.app.CannotRun;
import dev.weir.app.input.ReadOptions;
import dev.weir.app.input.RowReader;
import dev.weir.policy.config.Config;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** For a command that takes a file of requests. */
final class FileOptions {
    @Parameters(paramLabel = "FILE", description = "JSON Lines, a JSON array, an OpenAI batch file or CSV; - is stdin.")
    String file = "";

    @Option(names = "--task", paramLabel = "TASK", description = "The task of rows that name none.")
    @Nullable
    String task;

    @Option(names = "--id-column", paramLabel = "NAME", description = "The column or field that gives request_id.")
    @Nullable
    String idColumn;

    String name() {
        return file.equals("-") ? "stdin" : file;
    }

    InputStream open(Config config, Terminal terminal) {
        if (task != null && !config.tasks().containsKey(task)) {
            throw new CannotRun("--task names no task. There are: "
                    + String.join(", ", config.tasks().keySet()) + ".");
        }
        if (file.equals("-")) {
            return terminal.in();
        }
        if (Files.isDirectory(Path.of(file))) {
            throw new CannotRun("Cannot read " + file + ": it is a folder");
        }
        try {
            return Files.newInputStream(Path.of(file));
        } catch (IOException e) {
            throw CannotRun.of("Cannot read " + file, e);
        }
    }

    RowReader rows(InputStream in, Config config) throws IOException {
        return RowReader.open(in, file, new ReadOptions(task, idColumn, config));
    }
}
