package dev.weir.bench.speed;

import com.google.common.base.Throwables;
import dev.dbos.transact.DBOS;
import dev.weir.app.runtime.LogFile;
import dev.weir.bench.harness.Jvm;
import dev.weir.model.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A peer's own process. One that reads Kafka runs until it is stopped; another measures itself and exits. */
public final class PeerJvm {
    private PeerJvm() {}

    static Child start(Assignment assignment) throws IOException {
        Path output = Path.of(assignment.folder(), "peer.out");
        List<String> arguments = List.of(
                "-cp",
                classPath(assignment.trial().entrant().contender()),
                PeerJvm.class.getName(),
                Json.MAPPER.writeValueAsString(assignment));
        return new Child(Jvm.start(output, arguments), output);
    }

    /** Parallel Consumer does not run on Weir's Kafka clients, so older ones, which the build copies, come first. */
    private static String classPath(Contender contender) {
        Path own = Path.of(System.getProperty("java.class.path"));
        return contender == Contender.PARALLEL
                ? own.resolveSibling("parallel-consumer-lib/kafka-clients.jar") + File.pathSeparator + own
                : own.toString();
    }

    public static void main(String[] args) {
        try {
            run(Json.MAPPER.readValue(args[0], Assignment.class));
        } catch (IOException | RuntimeException | LinkageError fault) {
            // The peer's threads would keep a broken process alive.
            System.err.print(Throwables.getStackTraceAsString(fault));
            System.exit(1);
        }
    }

    private static void run(Assignment assignment) throws IOException {
        LogFile.open(Path.of(assignment.folder(), "peer.log"));
        switch (assignment.trial().entrant().engine()) {
            case BARE_LOOP -> BareLoop.run(assignment);
            case THREAD_POOL -> ParallelConsumerPeer.startThreadPool(assignment);
            case REACTOR -> ParallelConsumerPeer.startReactor(assignment);
            case DBOS -> measure(assignment, DbosPeer.start(assignment));
            case ACTIVITY -> measure(assignment, TemporalPeer.start(assignment, TemporalPeer.WithActivity.class));
            case LOCAL_ACTIVITY ->
                measure(assignment, TemporalPeer.start(assignment, TemporalPeer.WithLocalActivity.class));
            case WEIR -> throw new IllegalArgumentException("Weir is not a peer");
        }
    }

    private static void measure(Assignment assignment, Service service) throws IOException {
        ProcessHandle benchmark = ProcessHandle.current().parent().orElseThrow();
        Figures figures = new Meter(assignment.trial(), service, benchmark).measure();
        Files.write(assignment.figuresFile(), Json.bytes(figures));
        System.exit(0);
    }
}
