package dev.weir.client;

import dev.weir.model.Labelled;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.TopicConfig;

/** Weir's topics. */
public enum Topic implements Labelled {
    REQUESTS(Kind.STREAM),
    RESULTS(Kind.STREAM),
    TRIAGE(Kind.STREAM),
    DLQ(Kind.ARCHIVE),
    EVENTS(Kind.STREAM),
    CIRCUITS(Kind.TABLE),
    /** The cases that are open, by their ids. */
    CASES(Kind.TABLE),
    /** The dead letters that have been replayed, by their executions. */
    REPLAYS(Kind.TABLE),
    ACCEPTED(Kind.OWN),
    ATTEMPTS(Kind.OWN),
    CLASSIFIED(Kind.OWN),
    RETRY(Kind.OWN),
    FALLBACK(Kind.OWN),
    GATE(Kind.OWN),
    CACHE(Kind.OWN),
    COMMANDS(Kind.OWN);

    private enum Kind {
        STREAM,
        ARCHIVE,
        TABLE,
        OWN
    }

    private final Kind kind;

    Topic(Kind kind) {
        this.kind = kind;
    }

    /** Public topics may have any partition count. The pipeline's own all have the same. */
    public boolean isPublic() {
        return kind != Kind.OWN;
    }

    /** What Weir creates the topic with. */
    public Map<String, String> settings(int recordBytes) {
        Map<String, String> settings = new TreeMap<>();
        settings.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(recordBytes));
        settings.put(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                kind == Kind.TABLE ? TopicConfig.CLEANUP_POLICY_COMPACT : TopicConfig.CLEANUP_POLICY_DELETE);
        if (kind == Kind.OWN || kind == Kind.ARCHIVE) {
            // These hold unfinished work, which must outlast any downtime. Weir trims its own once they are read.
            settings.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
        }
        if (kind == Kind.OWN) {
            settings.put(TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(Math.max(64 << 20, 2 * recordBytes)));
        }
        return settings;
    }
}
