package dev.weir.bench.agents;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.client.Cluster;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.model.Json;
import dev.weir.model.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One task's results and open cases. It reads the topics only when asked, so it takes nothing from a measurement. */
final class Outcomes implements AutoCloseable {
    private final String task;
    private final Tail resultsTopic;
    private final Tail casesTopic;
    private final List<Result> results = new ArrayList<>();
    private final Map<String, Result> cases = new LinkedHashMap<>();

    Outcomes(Cluster cluster, String task) {
        this.task = task;
        this.resultsTopic = Tail.fromStart(cluster, Topic.RESULTS);
        this.casesTopic = Tail.fromStart(cluster, Topic.CASES);
    }

    List<Result> results() {
        resultsTopic.drain(record -> read(record.value()).ifPresent(results::add));
        return List.copyOf(results);
    }

    List<Result> finals() {
        return results().stream().filter(Result::isFinal).toList();
    }

    /** Each as its pending result. */
    List<Result> openCases() {
        casesTopic.drain(record -> {
            String id = new String(record.key(), UTF_8);
            if (record.value() == null) {
                cases.remove(id);
            } else {
                read(record.value()).ifPresent(open -> cases.put(id, open));
            }
        });
        return List.copyOf(cases.values());
    }

    @Override
    public void close() {
        resultsTopic.close();
        casesTopic.close();
    }

    private Optional<Result> read(byte[] json) {
        return Optional.of(Json.read(json, Result.class)).filter(result -> task.equals(result.taskType()));
    }
}
