package dev.weir.policy.rig;

import dev.weir.model.JsonText;
import dev.weir.model.Outcome;
import dev.weir.policy.conversation.Part;
import dev.weir.policy.conversation.RateLimits;
import dev.weir.policy.conversation.Reply;
import dev.weir.policy.conversation.Usage;
import java.util.List;
import java.util.stream.IntStream;

/** What a scripted provider replies, and how long it takes. */
public record Says(Reply reply, long latencyMs) {
    public static final Usage USAGE = new Usage(100, 0, 50);

    public static Says answer(String text) {
        return billed(Outcome.SUCCESS, text, List.of());
    }

    public static Says toolCall(String name, String arguments) {
        return billed(Outcome.SUCCESS, "", List.of(new Part.ToolCall("call-1", name, arguments, null)));
    }

    /** Names and arguments, in turn. */
    public static Says toolCalls(String... calls) {
        return billed(
                Outcome.SUCCESS,
                "",
                IntStream.range(0, calls.length / 2)
                        .mapToObj(n -> new Part.ToolCall("call-" + n, calls[2 * n], calls[2 * n + 1], null))
                        .toList());
    }

    public Says thinking(String opaque) {
        return new Says(
                new Reply(
                        reply.outcome(),
                        200,
                        reply.text(),
                        reply.toolCalls(),
                        USAGE,
                        0,
                        null,
                        null,
                        reply.circumstance(),
                        new JsonText(opaque)),
                latencyMs);
    }

    public static Says truncated(String text) {
        return billed(Outcome.TRUNCATED, text, List.of());
    }

    public static Says failure(Outcome outcome) {
        return failure(outcome, 0);
    }

    public static Says failure(Outcome outcome, long waitMs) {
        return unbilled(
                outcome, waitMs, outcome == Outcome.TIMEOUT ? Reply.Circumstance.UNANSWERED : Reply.Circumstance.NONE);
    }

    public static Says schemaRefused() {
        return unbilled(Outcome.BAD_REQUEST, 0, Reply.Circumstance.SCHEMA_REFUSED);
    }

    public static Says nothing() {
        return failure(Outcome.TIMEOUT).after(Long.MAX_VALUE);
    }

    public Says after(long millis) {
        return new Says(reply, millis);
    }

    public Says using(Usage usage) {
        return with(usage, reply.rateLimits());
    }

    public Says stating(RateLimits limits) {
        return with(reply.usage(), limits);
    }

    private Says with(Usage usage, RateLimits limits) {
        return new Says(
                new Reply(
                        reply.outcome(),
                        reply.httpStatus(),
                        reply.text(),
                        reply.toolCalls(),
                        usage,
                        reply.waitMs(),
                        limits,
                        reply.error(),
                        reply.circumstance()),
                latencyMs);
    }

    private static Says billed(Outcome outcome, String text, List<Part.ToolCall> calls) {
        String error = outcome == Outcome.SUCCESS ? null : outcome.label();
        return new Says(new Reply(outcome, 200, text, calls, USAGE, 0, null, error, Reply.Circumstance.NONE), 100);
    }

    private static Says unbilled(Outcome outcome, long waitMs, Reply.Circumstance circumstance) {
        return new Says(new Reply(outcome, 500, "", List.of(), null, waitMs, null, outcome.label(), circumstance), 5);
    }
}
