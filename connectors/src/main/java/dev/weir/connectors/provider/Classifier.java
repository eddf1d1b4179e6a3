package dev.weir.connectors.provider;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.config.Limits;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Reply.Circumstance;
import dev.weir.policy.conversation.Usage;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the response to one call into a {@link Reply}.
 *
 * @param nativeFormat whether the call used the provider's structured output or JSON mode
 */
record Classifier(ReplyReader reader, Secrets secrets, boolean nativeFormat, Limits limits, Clock clock)
        implements ResponseReader<Reply> {
    /** A call is stored with an id and fields that the reply may lack, and all of them must fit a record's envelope. */
    private static final int MAX_TOOL_CALLS = 1_000;

    static boolean isOk(int status) {
        return status / 100 == 2;
    }

    @Override
    public Reply classify(int status, MultiMap headers, byte[] bytes) {
        if (!isOk(status)) {
            return rejected(status, status, headers, ErrorReport.parse(bytes), null);
        }
        JsonNode body;
        try {
            body = ExactJson.parse(bytes, limits.maxDepth());
        } catch (StreamConstraintsException e) {
            return fault(
                    Outcome.TOO_LARGE,
                    status,
                    "the reply is past a limit: " + e.getOriginalMessage(),
                    Circumstance.UNANSWERED);
        } catch (IOException e) {
            // The body is not quoted: it may be most of an answer that no check has seen.
            return fault(
                    Outcome.PROVIDER_ERROR,
                    status,
                    "the reply (" + bytes.length + " bytes) is not JSON",
                    Circumstance.UNANSWERED);
        }
        JsonNode error = reader.error(body.isArray() ? body.path(0) : body);
        if (!error.isEmpty() || (error.isTextual() && !error.textValue().isBlank())) {
            ErrorReport report = ErrorReport.of(error);
            return rejected(status, FailureRules.statusMeantBy(report), headers, report, reader.usage(body));
        }
        Completion completion = reader.completion(body);
        if (completion.toolCalls().size() > MAX_TOOL_CALLS) {
            completion =
                    Completion.failed(Outcome.TOO_LARGE, "the reply has more than " + MAX_TOOL_CALLS + " tool calls");
        }
        return completed(status, new LimitHeaders(headers, clock), completion, reader.usage(body));
    }

    @Override
    public Reply fault(Outcome outcome, @Nullable Integer status, String error, Circumstance circumstance) {
        return new Reply(outcome, status, "", List.of(), null, 0, null, secrets.cleanError(error), circumstance);
    }

    private Reply completed(int status, LimitHeaders headers, Completion completion, @Nullable Usage usage) {
        List<Part.ToolCall> calls = completion.toolCalls().stream()
                .map(call -> new Part.ToolCall(
                        call.id(),
                        secrets.cleanAnswer(call.name()),
                        secrets.cleanAnswer(call.arguments()),
                        call.signature()))
                .toList();
        // Reasoning may be signed, so a secret cannot be masked in it. The next call does without it.
        JsonText reasoning = completion.reasoning();
        boolean clean =
                reasoning != null && secrets.cleanAnswer(reasoning.text()).equals(reasoning.text());
        return new Reply(
                completion.outcome(),
                status,
                secrets.cleanAnswer(completion.text()),
                calls,
                usage,
                headers.retryAfterMs(),
                headers.rateLimits(),
                completion.error() == null ? null : secrets.cleanError(completion.error()),
                Circumstance.NONE,
                clean ? reasoning : null);
    }

    /** {@code meant} differs from {@code status} where a gateway reports an error inside a 200. */
    private Reply rejected(int status, int meant, MultiMap sent, ErrorReport report, @Nullable Usage usage) {
        var headers = new LimitHeaders(
                MultiMap.caseInsensitiveMultiMap()
                        .addAll(report.upstreamHeaders())
                        .addAll(sent),
                clock);
        Outcome outcome = FailureRules.outcome(meant, report, sent.get("x-should-retry"));
        boolean schemaRefused =
                nativeFormat && outcome == Outcome.BAD_REQUEST && FailureRules.blamesFormat(meant, report);
        String hint = status / 100 == 3 ? " (redirects are not followed; check base_url)" : "";
        return new Reply(
                outcome,
                status,
                secrets.cleanAnswer(report.failedGeneration()),
                List.of(),
                usage,
                waitMs(outcome, headers, report),
                headers.rateLimits(),
                secrets.cleanError(
                        "HTTP " + status + hint + (report.message().isBlank() ? "" : ": " + report.message())),
                schemaRefused ? Circumstance.SCHEMA_REFUSED : Circumstance.NONE);
    }

    private static long waitMs(Outcome outcome, LimitHeaders headers, ErrorReport report) {
        boolean limited = outcome == Outcome.RATE_LIMIT || outcome == Outcome.QUOTA;
        return LongStream.of(headers.retryAfterMs(), report.waitMs(), limited ? headers.exhaustedForMs() : 0)
                .filter(wait -> wait > 0)
                .findFirst()
                .orElse(0);
    }
}
