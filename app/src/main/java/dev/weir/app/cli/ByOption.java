package dev.weir.app.cli;

import picocli.CommandLine.Option;

/** For a command whose author is recorded. */
final class ByOption {
    @Option(
            names = "--by",
            paramLabel = "NAME",
            description = "Who is recorded as having done this (default: your login).")
    String name = System.getProperty("user.name");
}
