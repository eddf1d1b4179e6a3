package dev.weir.app.cli;

import com.google.common.base.Joiner;
import dev.weir.app.runtime.Connection;
import dev.weir.client.Cluster;
import dev.weir.client.Topic;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.KafkaSettings;
import dev.weir.policy.config.load.ConfigException;
import dev.weir.topology.Wiring;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "topics",
        header = "List the topics that Weir needs, for a cluster where it may not create them.",
        description =
                "It reads only the configuration. Topics marked shared must all have the same number of partitions.",
        footer = {"%nExample:", "  weir topics --json"})
final class TopicsCommand extends Action {
    @Mixin
    JsonOption json = new JsonOption();

    private record Needed(String topic, int partitions, boolean sharedPartitions, Map<String, String> config) {}

    TopicsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws ConfigException, IOException {
        Config config = loadConfig();
        KafkaSettings kafka = config.kafka();
        Cluster cluster = Connection.cluster(config, "");
        try (var listing = new Listing<Needed>(
                terminal,
                json.on,
                List.of("TOPIC", "PARTITIONS", "CONFIG"),
                needed -> List.of(
                        needed.topic(),
                        needed.partitions() + (needed.sharedPartitions() ? ", shared" : ""),
                        Joiner.on(' ').withKeyValueSeparator('=').join(needed.config())))) {
            for (Topic topic : Topic.values()) {
                listing.add(new Needed(
                        cluster.name(topic),
                        kafka.partitions(),
                        !topic.isPublic(),
                        topic.settings(cluster.recordBytes())));
            }
            for (var changelog : Wiring.changelogs(kafka.applicationId(), cluster.recordBytes())
                    .entrySet()) {
                listing.add(new Needed(changelog.getKey(), kafka.partitions(), true, changelog.getValue()));
            }
        }
        return Weir.DONE;
    }
}
