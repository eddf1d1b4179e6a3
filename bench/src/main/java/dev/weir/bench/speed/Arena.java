package dev.weir.bench.speed;

import dev.dbos.transact.DBOS;
import dev.weir.app.runtime.Closer;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.ToolServer;
import dev.weir.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/** Gives a trial a fresh broker and simulator, starts the contender's processes, and has it measured. */
final class Arena {
    private interface Server {
        Child start(Path folder, int port) throws IOException;
    }

    private final Trial trial;
    private final Testbed testbed;
    private final ToolServer tools;

    private Arena(Trial trial, Testbed testbed, ToolServer tools) {
        this.tools = tools;
        this.trial = trial;
        this.testbed = testbed;
    }

    /** Throws if a request fails, and then leaves the logs behind. */
    static Figures run(Trial trial, Path jar) throws IOException {
        int instances = trial.entrant().contender() == Contender.WEIR ? 1 : 0;
        try (var tools = new ToolServer(Duration.ZERO, call -> Research.FOUND);
                var testbed = new Testbed(jar, trial.work().setup(tools), instances, Set.of())) {
            testbed.provider().play(Extraction.NAME, trial.work().script(trial.measure()));
            try {
                return new Arena(trial, testbed, tools).measure();
            } catch (RuntimeException e) {
                throw new IllegalStateException(
                        trial + " failed: " + e.getMessage() + "; its files are in " + testbed.keepFiles(), e);
            }
        }
    }

    private Figures measure() throws IOException {
        return switch (trial.entrant().contender()) {
            case WEIR -> topicToTopic(testbed.fleet()::requireAlive);
            case BARE, PARALLEL -> kafkaPeer();
            case DBOS -> selfMeasuringPeer(Postgres::start);
            case TEMPORAL, TEMPORAL_LOCAL -> selfMeasuringPeer(TemporalServer::start);
        };
    }

    private Figures topicToTopic(Runnable requireAlive) {
        try (var service = new TopicService(testbed.cluster(), trial, requireAlive)) {
            return new Meter(trial, service, ProcessHandle.current()).measure();
        }
    }

    private Figures kafkaPeer() throws IOException {
        try (Child peer = PeerJvm.start(assignment(0))) {
            return topicToTopic(peer::requireAlive);
        }
    }

    private Figures selfMeasuringPeer(Server server) throws IOException {
        Assignment assignment = assignment(Loopback.freePort());
        try (var processes = new Closer()) {
            processes.add(server.start(testbed.folder(), assignment.serverPort()));
            processes.add(PeerJvm.start(assignment)).awaitSuccess();
            return Json.read(Files.readAllBytes(assignment.figuresFile()), Figures.class);
        }
    }

    private Assignment assignment(int serverPort) {
        return new Assignment(
                trial,
                testbed.cluster(),
                testbed.provider().baseUrl(),
                tools.url(Research.TOOL),
                serverPort,
                testbed.folder().toString());
    }
}
