package dev.weir.app.cli;

import picocli.CommandLine.Option;

/** For a command that lists things. */
final class JsonOption {
    @Option(names = "--json", description = "Print JSON Lines in place of a table.")
    boolean on;
}
