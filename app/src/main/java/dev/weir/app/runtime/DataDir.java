package dev.weir.app.runtime;

import dev.weir.app.CannotRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.UUID;

/** The folder of one instance. Only one process at a time may hold it. */
public final class DataDir implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;
    private final String instanceId;

    private DataDir(Path root, FileChannel lock, String instanceId) {
        this.root = root;
        this.lock = lock;
        this.instanceId = instanceId;
    }

    public static DataDir claim(Path path) {
        return tryClaim(path)
                .orElseThrow(() -> new CannotRun("Another Weir process is using "
                        + path.toAbsolutePath().normalize() + ". Stop it, or give this one its own --data-dir."));
    }

    /** Empty if another process holds the folder. */
    public static Optional<DataDir> tryClaim(Path path) {
        Path root = path.toAbsolutePath().normalize();
        try {
            create(root);
            FileChannel lock =
                    FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                return Optional.empty();
            }
            return Optional.of(new DataDir(root, lock, instanceId(root.resolve("instance-id"))));
        } catch (OverlappingFileLockException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw CannotRun.of("Cannot use the data folder " + root, e);
        }
    }

    /** The folder, for the files that any number of processes may use at once. */
    public static Path shared(Path path) {
        try {
            create(path);
            return path;
        } catch (IOException e) {
            throw CannotRun.of("Cannot use the data folder " + path, e);
        }
    }

    public Path resolve(String name) {
        return root.resolve(name);
    }

    /** Stays the same through restarts. */
    public String instanceId() {
        return instanceId;
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** It will hold prompts and answers, so it is its owner's alone and is kept out of git. */
    private static void create(Path root) throws IOException {
        if (Files.notExists(root)) {
            Files.createDirectories(root);
            if (root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
            }
            Files.writeString(root.resolve(".gitignore"), "*\n");
        }
    }

    private static String instanceId(Path file) throws IOException {
        if (Files.notExists(file) || Files.size(file) == 0) {
            Files.writeString(file, UUID.randomUUID().toString());
        }
        return Files.readString(file).strip();
    }
}
