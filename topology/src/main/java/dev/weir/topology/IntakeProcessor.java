package dev.weir.topology;

import com.google.common.primitives.Longs;
import dev.weir.client.Layout;
import dev.weir.client.Topic;
import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.request.Intake;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** Hands each request to the flow on the partition of its id, through a topic unless it is there already. */
final class IntakeProcessor extends PacedProcessor<byte[], byte[], String, Message> {
    /** Added to a request's timestamp, since a task takes its oldest input first and running work must go before. */
    private static final long LAST_IN_LINE = 1L << 62;

    static final TimestampExtractor AFTER_ALL_ELSE =
            (record, partitionTime) -> LAST_IN_LINE + Longs.constrainToRange(record.timestamp(), 0, LAST_IN_LINE - 1);

    private final Intake intake;
    private final Layout layout;

    IntakeProcessor(Intake intake, Layout layout) {
        this.intake = intake;
        this.layout = layout;
    }

    @Override
    void handle(Record<byte[], byte[]> record) {
        RecordMetadata place = context().recordMetadata().orElseThrow();
        List<Header> headers = Stream.of(record.headers().toArray())
                .filter(header -> header.value() != null)
                .map(header -> new Header(header.key(), header.value()))
                .toList();
        var origin = new Origin(
                place.topic(),
                place.partition(),
                place.offset(),
                record.timestamp() - LAST_IN_LINE,
                record.key(),
                headers);
        long now = context().currentSystemTimeMs();
        Intake.Admitted admitted = intake.admitInHaste(origin, record.value(), now);
        boolean isHome = layout.hasRoomForIntake() && layout.partitionOf(admitted.key()) == place.partition();
        context()
                .forward(
                        new Record<>(admitted.key(), admitted.submit(), now),
                        isHome ? Wiring.FLOW : Wiring.sinkName(Topic.ACCEPTED));
    }
}
