package dev.weir.connectors.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The file that keeps what MCP servers last said of their tools: an object by server, and within it by tool. */
record SavedListings(Path file) {
    /** Empty if the file is missing or damaged, since the next answers replace it. */
    ObjectNode read() {
        try {
            return Json.MAPPER.readTree(file.toFile()) instanceof ObjectNode saved
                    ? saved
                    : Json.MAPPER.createObjectNode();
        } catch (IOException e) {
            return Json.MAPPER.createObjectNode();
        }
    }

    void write(ObjectNode listings) throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        Files.createDirectories(folder);
        Path draft = Files.createTempFile(folder, "tools", ".tmp");
        try {
            Files.write(draft, Json.bytes(listings));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
