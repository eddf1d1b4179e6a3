package dev.weir.app.cli;

import com.google.common.io.Resources;
import dev.weir.app.CannotRun;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import picocli.CommandLine.Command;

@Command(
        name = "init",
        header = "Write a starter weir.yaml.",
        description = "It never overwrites a file.",
        footer = {"%nExample:", "  weir init && weir check"})
final class InitCommand extends Action {
    InitCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        try {
            byte[] starter = Resources.toByteArray(Resources.getResource(InitCommand.class, "starter.yaml"));
            Files.write(configFile, starter, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new CannotRun(configFile + " exists already. Remove it, or name another file with -c.", e);
        } catch (IOException e) {
            throw CannotRun.of("Cannot write " + configFile, e);
        }
        say("Wrote %s. Set OPENAI_API_KEY, then try:", configFile);
        say("  echo '{\"input\": \"My parcel never came.\"}' | weir run - -c %s", configFile);
        return Weir.DONE;
    }
}
