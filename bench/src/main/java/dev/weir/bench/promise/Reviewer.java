package dev.weir.bench.promise;

import dev.weir.app.ops.Commands;
import dev.weir.bench.harness.Testbed;
import dev.weir.bench.harness.Wait;
import dev.weir.client.Cluster;
import dev.weir.client.Layout;
import dev.weir.client.Tail;
import dev.weir.client.Topic;
import dev.weir.model.Json;
import dev.weir.model.RequestKey;
import dev.weir.model.Result;
import dev.weir.policy.protocol.RunMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Decides cases, so that a request which went to triage gets its final result too. */
public final class Reviewer {
    private Reviewer() {}

    /** Returns when the broker has the decisions. */
    public static void decide(Cluster cluster, List<Result> cases, RunMessage.Action action) {
        try (Producer<byte[], byte[]> producer = cluster.producer(Map.of())) {
            for (Result open : cases) {
                var _ = producer.send(decision(cluster, open, action));
            }
        }
    }

    /** Rejects every open case, and gives all that the results topic then holds. */
    static List<Result> finalResults(Cluster cluster) {
        List<Result> results = new ArrayList<>();
        try (Tail tail = Tail.fromStart(cluster, Topic.RESULTS)) {
            Runnable read = () -> tail.drain(record -> results.add(Json.read(record.value(), Result.class)));
            read.run();
            List<Result> cases =
                    results.stream().filter(result -> !result.isFinal()).toList();
            int expected = results.size() + cases.size();
            decide(cluster, cases, RunMessage.Action.REJECT);
            Wait.inTime(() -> {
                read.run();
                return results.size() >= expected;
            });
        }
        return results;
    }

    private static ProducerRecord<byte[], byte[]> decision(Cluster cluster, Result open, RunMessage.Action action) {
        String key = RequestKey.of(open.tenantId(), open.requestId());
        var command = new RunMessage.Command(open.executionId(), action, "drill", open.caseId(), null);
        return Commands.record(cluster, new Layout(Testbed.PARTITIONS, Testbed.PARTITIONS, Map.of()), key, command);
    }
}
