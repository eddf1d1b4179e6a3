package dev.weir.connectors.tool;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.model.Outcome;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.conversation.Reply.Circumstance;
import io.modelcontextprotocol.client.transport.McpHttpClientTransportAuthorizationException;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpTransportException;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A failure of the way to an MCP server. Its message may go to a model; its cause may name addresses and files. */
final class McpFault extends RuntimeException {
    private static final long serialVersionUID = 1;
    /** The SDK tells a status only in words. */
    private static final Pattern STATUS = Pattern.compile(
            "^(?:Server Not Found\\. Status|Bad Request\\. Status|Received unexpected status) code: ?(\\d{3})");

    private final transient Verdict verdict;
    private final @Nullable Integer status;

    McpFault(Verdict verdict, String message) {
        this(verdict, null, message, null);
    }

    private McpFault(Verdict verdict, @Nullable Integer status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.verdict = verdict;
        this.status = status;
    }

    /** What an error means for a request that was handed to the SDK. */
    static McpFault of(Throwable error) {
        if (error instanceof McpFault fault) {
            return fault;
        }
        if (error instanceof McpError refusal) {
            int code = refusal.getJsonRpcError().code();
            boolean definite = code == ErrorCodes.INVALID_PARAMS || code == ErrorCodes.METHOD_NOT_FOUND;
            return new McpFault(
                    definite ? Verdict.REFUSED : Verdict.LOST,
                    refusal.getJsonRpcError().message());
        }
        if (error instanceof McpTransportSessionNotFoundException) {
            return sessionUnknown();
        }
        if (error instanceof ConnectException || error instanceof HttpConnectTimeoutException) {
            return new McpFault(Verdict.UNREACHED, null, "the MCP server cannot be reached", error);
        }
        Integer status = statusOf(error);
        return status != null
                ? new McpFault(Verdict.ofStatus(status), status, "HTTP " + status, error)
                : new McpFault(Verdict.LOST, null, "the MCP server gave no answer that can be read", error);
    }

    /** What an error means for the calls that waited for a session. None of them is at fault, and none was sent. */
    static McpFault ofConnecting(Throwable error) {
        McpFault fault = of(error);
        Outcome outcome =
                fault.verdict.outcome() == Outcome.BAD_REQUEST ? Outcome.PROVIDER_ERROR : fault.verdict.outcome();
        String message = fault.verdict.equals(Verdict.LOST) && fault.status == null && fault.getCause() != null
                ? "the MCP server cannot be started or reached"
                : requireNonNull(fault.getMessage());
        return new McpFault(new Verdict(outcome, Circumstance.NEVER_SENT), fault.status, message, fault.getCause());
    }

    static McpFault sessionUnknown() {
        return new McpFault(Verdict.UNREACHED, "the MCP server no longer knows the session");
    }

    boolean hasStatus(int code) {
        return status != null && status == code;
    }

    ToolReply reply(Replies replies) {
        return replies.failed(verdict, status, requireNonNull(getMessage()), 0);
    }

    /** For the operator. */
    String detail() {
        return getMessage() + (getCause() == null ? "" : " (" + getCause() + ")");
    }

    private static @Nullable Integer statusOf(Throwable error) {
        if (error instanceof McpHttpClientTransportAuthorizationException refusal) {
            return refusal.getResponseInfo().statusCode();
        }
        Matcher stated = STATUS.matcher(requireNonNullElse(error.getMessage(), ""));
        return error instanceof McpTransportException && stated.find() ? Integer.valueOf(stated.group(1)) : null;
    }
}
