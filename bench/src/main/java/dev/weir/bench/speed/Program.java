package dev.weir.bench.speed;

import com.google.common.base.Splitter;
import dev.weir.model.Labelled;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A peer's program, which is looked for on the PATH. */
enum Program implements Labelled {
    INITDB("PostgreSQL's server"),
    POSTGRES("PostgreSQL's server"),
    TEMPORAL("the Temporal CLI");

    private final String product;

    Program(String product) {
        this.product = product;
    }

    Optional<Path> find() {
        return Splitter.on(File.pathSeparatorChar)
                .splitToStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, label()).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    String path() {
        return find().orElseThrow().toString();
    }

    String adviceFor(Contender contender) {
        return "There is no %s on the PATH. Install %s, or leave %s out with --only."
                .formatted(label(), product, contender.label());
    }
}
