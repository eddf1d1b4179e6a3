package dev.weir.policy.protocol;

import dev.weir.model.JsonText;
import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a request's record.
 *
 * @param bytes the request as JSON; null if the record had no value, or too large a one to carry
 * @param raw the record's value, if that had another form
 * @param headers those that a replay needs, apart from the trace headers
 */
public record Payload(byte @Nullable [] bytes, @Nullable JsonText metadata, byte @Nullable [] raw, List<Header> headers)
        implements Stored {
    public byte @Nullable [] asItCame() {
        return raw != null ? raw : bytes;
    }
}
