package dev.weir.connectors.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A throwaway server on a loopback port. */
final class Postgres {
    private static final String SETTING = "WEIR_TEST_POSTGRES";
    private static final String PROGRAMS =
            System.getProperty(SETTING, System.getenv().getOrDefault(SETTING, ""));
    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    private final Path data;
    private final Path output;
    private final int port;

    Postgres(Path folder) throws Exception {
        data = Files.createDirectory(folder.resolve("data"));
        output = folder.resolve("output");
        if (AS_ROOT) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
            Files.setOwner(
                    data, data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        run("initdb", "--username=admin", "--auth=trust", "--no-locale", "--encoding=UTF8", "--no-sync");
        start();
    }

    static boolean isInstalled() {
        return !PROGRAMS.isEmpty();
    }

    String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
    }

    Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(url(database), "admin", "");
    }

    /** Runs a statement as the superuser, and returns the number that it selects or of the rows that it changes. */
    long execute(String database, String sql) throws SQLException {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return statement.getUpdateCount();
            }
            try (ResultSet rows = statement.getResultSet()) {
                return rows.next() ? rows.getLong(1) : 0;
            }
        }
    }

    void start() throws Exception {
        run(
                "pg_ctl",
                "start",
                "-o",
                "--port=" + port + " --listen_addresses=127.0.0.1 --unix_socket_directories= --fsync=off");
    }

    void stop() throws Exception {
        run("pg_ctl", "stop", "--mode=fast");
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<String>();
        if (AS_ROOT) {
            // PostgreSQL refuses to run as root.
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(Path.of(PROGRAMS, program).toAbsolutePath().toString(), "-D", data.toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(data.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()))
                .start();
        assertThat(process.waitFor()).as(Files.readString(output)).isZero();
    }
}
