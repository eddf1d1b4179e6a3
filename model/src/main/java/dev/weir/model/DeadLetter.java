package dev.weir.model;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record of the {@code dlq} topic: the fields of a failed result, the request as it came, and an agent's steps, from which a replay goes on. */
public record DeadLetter(
        @JsonUnwrapped Result result,
        Original original,
        @Nullable JsonText transcript) {
    /**
     * A request's place and bytes.
     *
     * @param valueBase64 null if the record had no value, or if the bytes do not fit and only their place is kept
     * @param headers those that a replay needs
     */
    public record Original(
            String topic,
            int partition,
            long offset,
            long timestamp,
            byte @Nullable [] keyBase64,
            byte @Nullable [] valueBase64,
            List<Header> headers) {}

    public record Header(String name, byte[] valueBase64) {}
}
