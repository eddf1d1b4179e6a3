package dev.weir.app.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        header = "Print the completion script for bash and zsh.",
        footer = {"%nExample:", "  source <(weir completion)"})
final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec command = CommandSpec.create();

    @Override
    public void run() {
        CommandSpec weir = command.root();
        weir.commandLine().getOut().println(AutoComplete.bash(weir.name(), weir.commandLine()));
    }
}
