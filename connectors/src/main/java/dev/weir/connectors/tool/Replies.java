package dev.weir.connectors.tool;

import dev.weir.connectors.provider.Secrets;
import dev.weir.model.Outcome;
import dev.weir.policy.agent.Envelope;
import dev.weir.policy.agent.ToolReply;
import dev.weir.policy.config.Tool;
import dev.weir.policy.conversation.Reply.Circumstance;
import dev.weir.policy.money.Money;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the reply to one call, whichever protocol carried it. */
record Replies(Tool tool, Secrets secrets, int maxDepth, Clock clock, long startedMs) {
    private static final int MAX_MESSAGE_BYTES = 1_000;
    private static final int MAX_CODE_BYTES = 100;
    private static final int TOO_MANY_REQUESTS = 429;

    /** Takes the body at its word if it is an envelope; null if it is none. */
    @Nullable
    ToolReply stated(String body, @Nullable Integer status, long waitMs) {
        StatedEnvelope stated = StatedEnvelope.of(body);
        if (stated == null) {
            return null;
        }
        ResultData data =
                stated.data() == null ? ResultData.NONE : data(stated.data().text());
        if (stated.ok()) {
            return success(data, status, stated.costUsd());
        }
        Outcome passing = Objects.equals(status, TOO_MANY_REQUESTS) ? Outcome.RATE_LIMIT : Outcome.PROVIDER_ERROR;
        Verdict verdict = stated.retryable() ? new Verdict(passing, Circumstance.NONE) : Verdict.REFUSED;
        Envelope.Fault fault = fault(verdict, stated.code(), stated.message());
        var envelope = new Envelope(false, data.json(), fault, meta(stated.costUsd(), data));
        return new ToolReply(verdict.outcome(), status, envelope, verdict.retryable() ? waitMs : 0, Circumstance.NONE);
    }

    ToolReply succeeded(String body, @Nullable Integer status) {
        return success(data(body), status, null);
    }

    ToolReply succeededWithStart(String start, int status) {
        return success(ResultData.ofStart(start, secrets, tool.maxResultBytes()), status, null);
    }

    ToolReply failed(Verdict verdict, @Nullable Integer status, String message, long waitMs) {
        var envelope = new Envelope(false, null, fault(verdict, "", message), meta(null, ResultData.NONE));
        return new ToolReply(
                verdict.outcome(), status, envelope, verdict.retryable() ? waitMs : 0, verdict.circumstance());
    }

    private ToolReply success(ResultData data, @Nullable Integer status, @Nullable BigDecimal statedUsd) {
        BigDecimal usd = statedUsd == null && tool.price() > 0 ? Money.toUsd(tool.price()) : statedUsd;
        var envelope = new Envelope(true, data.json(), null, meta(usd, data));
        return new ToolReply(Outcome.SUCCESS, status, envelope, 0, Circumstance.NONE);
    }

    private ResultData data(String body) {
        return ResultData.of(body, secrets, tool.maxResultBytes(), maxDepth);
    }

    private Envelope.Fault fault(Verdict verdict, String code, String message) {
        return new Envelope.Fault(
                code.isBlank() ? verdict.code() : line(code, MAX_CODE_BYTES),
                message.isBlank() ? "the tool gave no reason" : line(message, MAX_MESSAGE_BYTES),
                verdict.retryable());
    }

    private String line(String words, int maxBytes) {
        String clean = secrets.cleanLine(words);
        String kept = ResultData.fitting(clean, maxBytes);
        return kept.length() < clean.length() ? kept + "…" : kept;
    }

    private Envelope.Meta meta(@Nullable BigDecimal usd, ResultData data) {
        return new Envelope.Meta(tool.name(), Math.max(0, clock.millis() - startedMs), usd, data.truncated());
    }
}
