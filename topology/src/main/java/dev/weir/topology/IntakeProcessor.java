package dev.weir.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.client.Layout;
import dev.weir.model.Headers;
import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Message;
import dev.weir.policy.protocol.Arrival;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.request.Reception;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Hands each record to the flow on the partition that must see it, through a topic unless it is there already. */
final class IntakeProcessor extends PacedProcessor<byte[], byte[], String, Message> {
    /** Added to a request's timestamp, since a task takes its oldest input first and running work must go before. */
    private static final long LAST_IN_LINE = 1L << 62;

    static final TimestampExtractor AFTER_ALL_ELSE =
            (record, partitionTime) -> LAST_IN_LINE + Math.clamp(record.timestamp(), 0, LAST_IN_LINE - 1);

    private final Reception reception;
    private final Layout layout;
    private final @Nullable String source;

    /** {@code source} is null for the {@code requests} topic. */
    IntakeProcessor(Reception reception, Layout layout, @Nullable String source) {
        this.reception = reception;
        this.layout = layout;
        this.source = source;
    }

    @Override
    void handle(Record<byte[], byte[]> record) {
        RecordMetadata place = context().recordMetadata().orElseThrow();
        var origin = new Origin(
                place.topic(),
                place.partition(),
                place.offset(),
                record.timestamp() - LAST_IN_LINE,
                record.key(),
                headers(record));
        long now = context().currentSystemTimeMs();
        reception.receive(new Arrival(origin, record.value(), null), now).ifPresent(routed -> {
            boolean isHome = source == null
                    && layout.hasRoomForIntake()
                    && Target.partitionOf(routed.key(), routed.message(), layout) == place.partition();
            context()
                    .forward(
                            new Record<>(routed.key(), routed.message(), now),
                            isHome ? Wiring.FLOW : Wiring.INTAKE_SINK);
        });
    }

    /** Whoever writes a source's topic has no say in how Weir treats it. */
    private List<Header> headers(Record<byte[], byte[]> record) {
        List<Header> headers = new ArrayList<>();
        if (source != null) {
            headers.add(new Header(Headers.SOURCE, source.getBytes(UTF_8)));
        }
        record.headers().forEach(header -> {
            if (header.value() != null && (source == null || !header.key().startsWith(Headers.PREFIX))) {
                headers.add(new Header(header.key(), header.value()));
            }
        });
        return headers;
    }
}
