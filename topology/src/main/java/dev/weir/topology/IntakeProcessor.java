package dev.weir.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.policy.host.Codec;
import dev.weir.policy.machine.Header;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.request.Intake;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** Moves each request to the partition of its id. */
final class IntakeProcessor extends PacedProcessor {
    private final Intake intake;

    IntakeProcessor(Intake intake) {
        this.intake = intake;
    }

    @Override
    void handle(Record<byte[], byte[]> record) {
        RecordMetadata place = context().recordMetadata().orElseThrow();
        List<Header> headers = Stream.of(record.headers().toArray())
                .filter(header -> header.value() != null)
                .map(header -> new Header(header.key(), header.value()))
                .toList();
        var origin =
                new Origin(place.topic(), place.partition(), place.offset(), record.timestamp(), record.key(), headers);
        long now = context().currentSystemTimeMs();
        Intake.Admitted admitted = intake.admitInHaste(origin, record.value(), now);
        context()
                .forward(new Record<>(
                        new Target(admitted.key().getBytes(UTF_8), null), Codec.encode(admitted.submit()), now));
    }
}
