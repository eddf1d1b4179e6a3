package dev.weir.policy.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.Headers;
import dev.weir.policy.machine.Header;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a request stood, and its key and headers. Once it is accepted, they are those that its results carry. */
public record Origin(
        String topic, int partition, long offset, long timestamp, byte @Nullable [] key, List<Header> headers) {
    /** A longer value is none of Weir's. */
    private static final int MAX_HEADER_BYTES = 512;

    private static final List<String> SHAPING =
            List.of(Headers.SOURCE, Headers.TASK, Headers.IDENTITY, Headers.DEFAULT_ID, Headers.TRIGGER);

    /** The value of one of Weir's own headers. */
    public Optional<String> header(String name) {
        for (Header header : headers) {
            if (header.name().equals(name) && header.value().length <= MAX_HEADER_BYTES) {
                return Optional.of(new String(header.value(), UTF_8));
            }
        }
        return Optional.empty();
    }

    /** One of each that shapes how the record is read. */
    public List<Header> weirsOwnHeaders() {
        return headers.isEmpty()
                ? headers
                : SHAPING.stream()
                        .flatMap(name -> header(name).map(value -> new Header(name, value.getBytes(UTF_8))).stream())
                        .toList();
    }

    public long envelopeBytes() {
        long bytes = key == null ? 0 : key.length;
        for (Header header : headers) {
            bytes += header.name().length() + header.value().length + Integer.BYTES;
        }
        return bytes;
    }

    public Origin with(byte @Nullable [] otherKey, List<Header> otherHeaders) {
        return new Origin(topic, partition, offset, timestamp, otherKey, otherHeaders);
    }
}
