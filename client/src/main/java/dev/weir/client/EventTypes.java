package dev.weir.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.Event;
import dev.weir.model.Headers;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Tells the type of an event from its header, which costs far less than parsing it. */
public final class EventTypes {
    private static final Map<ByteBuffer, Event.Type> BY_LABEL = Stream.of(Event.Type.values())
            .collect(Collectors.toUnmodifiableMap(
                    type -> ByteBuffer.wrap(type.label().getBytes(UTF_8)), type -> type));

    private EventTypes() {}

    /** Empty for a record that is no event, or one of a later release. */
    public static Optional<Event.Type> of(ConsumerRecord<?, ?> record) {
        return Optional.ofNullable(record.headers().lastHeader(Headers.EVENT))
                .map(header -> header.value())
                .map(label -> BY_LABEL.get(ByteBuffer.wrap(label)));
    }
}
