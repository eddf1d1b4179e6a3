package dev.weir.bench.speed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A throwaway PostgreSQL server for DBOS. */
final class Postgres {
    private static final String USER = "bench";
    private static final String UNPRIVILEGED = "nobody";
    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    /** A commit does not wait for the disk, as Kafka's does not, and no checkpoint falls into a trial. */
    private static final List<String> SETTINGS = List.of(
            "--synchronous_commit=off",
            "--shared_buffers=512MB",
            "--max_wal_size=8GB",
            "--listen_addresses=" + Loopback.HOST,
            "--unix_socket_directories=");

    private Postgres() {}

    static String jdbcUrl(int port) {
        return "jdbc:postgresql://" + Loopback.HOST + ":" + port + "/postgres?sslmode=disable&user=" + USER;
    }

    /** Blocks until it takes connections. */
    static Child start(Path folder, int port) throws IOException {
        Path data = Files.createDirectory(folder.resolve("postgres"));
        if (AS_ROOT) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
            Files.setOwner(
                    data, data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED));
        }
        Path output = folder.resolve("postgres.out");
        ProcessBuilder initdb = command(
                Program.INITDB,
                data,
                List.of("--username=" + USER, "--auth=trust", "--no-locale", "--encoding=UTF8", "--no-sync"));
        Child.start(initdb, output).awaitSuccess();

        ProcessBuilder server = command(Program.POSTGRES, data, SETTINGS);
        server.command().add("--port=" + port);
        return Child.start(server, output).awaitReady(() -> takesConnections(port));
    }

    private static ProcessBuilder command(Program program, Path data, List<String> arguments) {
        List<String> command = new ArrayList<>();
        if (AS_ROOT) {
            // PostgreSQL refuses to run as root. Unlike su, setpriv becomes the program, so signals reach it.
            command.addAll(List.of("setpriv", "--reuid=" + UNPRIVILEGED, "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(program.path(), "-D", data.toString()));
        command.addAll(arguments);
        return new ProcessBuilder(command).directory(data.toFile());
    }

    private static boolean takesConnections(int port) {
        try {
            DriverManager.getConnection(jdbcUrl(port)).close();
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }
}
