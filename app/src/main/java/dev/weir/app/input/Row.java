package dev.weir.app.input;

import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.policy.config.Limits;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file: either a request, or the reason why it cannot be one.
 *
 * @param line where the row starts, counted from 1
 * @param request a JSON object in UTF-8 whose fields are not yet validated; null for a bad row
 * @param requestId null if the row has none, or is too broken to tell
 */
public record Row(
        long line,
        byte @Nullable [] request,
        @Nullable String requestId,
        @Nullable FailureReason reason,
        @Nullable String problem) {

    static Row of(long line, Map<String, ?> request, @Nullable String requestId, Limits limits) {
        byte[] bytes = Json.bytes(request);
        return bytes.length > limits.maxBytes()
                ? tooLarge(line, requestId, limits)
                : new Row(line, bytes, requestId, null, null);
    }

    static Row invalid(long line, String problem) {
        return new Row(line, null, null, FailureReason.INVALID_REQUEST, problem);
    }

    static Row tooLarge(long line, @Nullable String requestId, Limits limits) {
        return new Row(
                line,
                null,
                requestId,
                FailureReason.TOO_LARGE,
                "the row is larger than limits.max_bytes (" + limits.maxBytes() + ")");
    }
}
