package dev.weir.bench;

import java.net.URISyntaxException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which build of Weir is tried. */
final class JarOption {
    @Option(
            names = "--jar",
            paramLabel = "PATH",
            description = "A weir.jar with its lib folder beside it (default: this checkout's).")
    @Nullable
    Path jar;

    Path path() throws URISyntaxException {
        if (jar != null) {
            return jar.toAbsolutePath();
        }
        Path own = Path.of(JarOption.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        return own.resolveSibling("../../app/target/weir.jar").normalize();
    }
}
