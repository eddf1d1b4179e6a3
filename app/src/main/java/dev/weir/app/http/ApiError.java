package dev.weir.app.http;

import dev.weir.app.CannotRun;
import dev.weir.app.ops.Refused;
import dev.weir.client.DuplicateIdException;
import dev.weir.client.Records;
import dev.weir.ledger.LedgerException;
import dev.weir.policy.request.InvalidRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A call that fails, in the shape of OpenAI's errors, which every endpoint shares. */
final class ApiError extends RuntimeException {
    private static final Logger LOG = LoggerFactory.getLogger(ApiError.class);

    private final int status;
    private final String code;
    private final transient Map<String, @Nullable String> more;

    ApiError(int status, String code, String message) {
        this(status, code, message, Map.of());
    }

    ApiError(int status, String code, String message, Map<String, @Nullable String> more) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
        this.more = more;
    }

    static ApiError invalid(String message) {
        return new ApiError(400, "invalid_request", message);
    }

    static ApiError of(Throwable thrown) {
        Throwable fault =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        String message = String.valueOf(fault.getMessage());
        if (fault instanceof ApiError error) {
            return error;
        }
        if (fault instanceof Refused refused) {
            return switch (refused.kind()) {
                case INVALID -> invalid(message);
                case TOO_LARGE -> new ApiError(413, "too_large", message);
                case UNKNOWN_TASK -> new ApiError(400, "unknown_task", message);
                case NOT_FOUND -> new ApiError(404, "not_found", message);
                case FORBIDDEN -> new ApiError(403, "forbidden", message);
                case CONFLICT -> new ApiError(409, "conflict", message);
                case BEHIND -> new ApiError(503, "ledger_behind", message);
            };
        }
        if (fault instanceof InvalidRequest) {
            return invalid(message);
        }
        if (fault instanceof RecordTooLargeException) {
            return new ApiError(413, "too_large", "The request is too large for the requests topic.");
        }
        if (fault instanceof DuplicateIdException) {
            return new ApiError(409, "duplicate_id", message);
        }
        if (fault instanceof NoSuchElementException) {
            return new ApiError(410, "result_expired", message);
        }
        LOG.error("An HTTP call failed", fault);
        return fault instanceof KafkaException
                        || fault instanceof CannotRun
                        || fault instanceof LedgerException
                        || fault instanceof Records.NoSchemaException
                        || fault instanceof CancellationException
                ? new ApiError(
                        503,
                        "unavailable",
                        "Kafka or the ledger did not answer, so this may not have been stored. It is safe to repeat under the same id.")
                : new ApiError(500, "internal_error", "Weir failed. Its log has the cause.");
    }

    /** OpenAI's SDKs repeat a 409, a 429 and any 5xx unless they are told not to, and only a 503 here can pass. */
    Answer answer() {
        Map<String, @Nullable String> error = new LinkedHashMap<>();
        error.put("message", getMessage());
        error.put("type", status >= 500 ? "server_error" : "invalid_request_error");
        error.put("param", null);
        error.put("code", code);
        error.putAll(more);
        Answer answer =
                Answer.json(status, Map.of("error", error)).with("x-should-retry", String.valueOf(status == 503));
        return switch (status) {
            case 401 -> answer.with("www-authenticate", "Bearer");
            case 503 -> answer.with("retry-after", "1");
            default -> answer;
        };
    }
}
