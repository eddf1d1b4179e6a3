package dev.weir.policy.protocol;

import dev.weir.policy.machine.Header;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a request stood, and the key and trace headers that its results carry. */
public record Origin(
        String topic, int partition, long offset, long timestamp, byte @Nullable [] key, List<Header> headers) {}
