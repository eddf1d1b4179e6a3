package dev.weir.connectors.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.MediaType;
import dev.weir.connectors.provider.LimitHeaders;
import dev.weir.connectors.provider.ResponseReader;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.conversation.Reply.Circumstance;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.nio.charset.Charset;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads an HTTP tool's response to one call. */
record HttpResults(Replies replies, Clock clock) implements ResponseReader<ToolReply> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpResults.class);

    @Override
    public ToolReply classify(int status, MultiMap headers, byte[] bytes) {
        String body = text(headers, bytes);
        long waitMs = new LimitHeaders(headers, clock).retryAfterMs();
        ToolReply stated = replies.stated(body, status, waitMs);
        if (stated != null) {
            return stated;
        }
        if (status / 100 == 2) {
            return replies.succeeded(body, status);
        }
        // The body of a redirect is an address.
        String words = status / 100 == 3 ? "redirects are not followed" : body;
        return replies.failed(
                Verdict.ofStatus(status), status, "HTTP " + status + (words.isBlank() ? "" : ": " + words), waitMs);
    }

    @Override
    public boolean takesStart() {
        return true;
    }

    @Override
    public ToolReply classifyStart(int status, MultiMap headers, byte[] start) {
        return replies.succeededWithStart(text(headers, start), status);
    }

    @Override
    public ToolReply fault(Outcome outcome, @Nullable Integer status, String error, Circumstance circumstance) {
        if (outcome == Outcome.TIMEOUT) {
            return replies.failed(new Verdict(outcome, circumstance), status, error, 0);
        }
        // The network's own words name addresses that no list of secrets holds, so only the log gets them.
        LOG.warn(
                "A call of {} failed: {}",
                replies.tool().name(),
                replies.secrets().cleanError(error));
        return circumstance == Circumstance.NEVER_SENT
                ? replies.failed(Verdict.UNREACHED, status, "the tool cannot be reached", 0)
                : replies.failed(Verdict.LOST, status, "the connection broke before the tool had answered", 0);
    }

    private static String text(MultiMap headers, byte[] bytes) {
        String text = new String(bytes, charset(headers.get(HttpHeaders.CONTENT_TYPE)));
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static Charset charset(@Nullable String contentType) {
        try {
            return contentType == null
                    ? UTF_8
                    : MediaType.parse(contentType).charset().or(UTF_8);
        } catch (IllegalArgumentException | IllegalStateException unknown) {
            return UTF_8;
        }
    }
}
