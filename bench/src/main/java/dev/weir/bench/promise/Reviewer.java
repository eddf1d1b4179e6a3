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

/** Rejects every open case, so that a request which went to triage gets its final result too. */
final class Reviewer {
    private Reviewer() {}

    /** All that the results topic holds after the decisions. */
    static List<Result> finalResults(Cluster cluster) {
        List<Result> results = new ArrayList<>();
        try (Tail tail = Tail.fromStart(cluster, Topic.RESULTS);
                Producer<byte[], byte[]> producer = cluster.producer(Map.of())) {
            Runnable read = () -> tail.drain(record -> results.add(Json.read(record.value(), Result.class)));
            read.run();
            List<Result> cases =
                    results.stream().filter(result -> !result.isFinal()).toList();
            int expected = results.size() + cases.size();
            for (Result open : cases) {
                var unused = producer.send(rejection(cluster, open));
            }
            Wait.inTime(() -> {
                read.run();
                return results.size() >= expected;
            });
        }
        return results;
    }

    private static ProducerRecord<byte[], byte[]> rejection(Cluster cluster, Result open) {
        String key = RequestKey.of(open.tenantId(), open.requestId());
        var command =
                new RunMessage.Command(open.executionId(), RunMessage.Action.REJECT, "drill", open.caseId(), null);
        return Commands.record(cluster, new Layout(Testbed.PARTITIONS, Testbed.PARTITIONS, Map.of()), key, command);
    }
}
