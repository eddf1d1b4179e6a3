package dev.weir.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.simulator.Wire.Failure;
import dev.weir.simulator.Wire.Finish;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** What the simulator does with a call. Immutable; it is put into the caller's dialect when it is sent. */
public final class Response {
    /** A response in one dialect. */
    record Rendered(int status, Map<String, String> headers, byte[] body, long tokensOut) {}

    @FunctionalInterface
    private interface Content {
        Rendered render(Wire wire, SimulatedCall call);
    }

    private final Content content;
    private final Delivery delivery;
    private final Duration delay;

    private Response(Content content, Delivery delivery, Duration delay) {
        this.content = content;
        this.delivery = delivery;
        this.delay = delay;
    }

    /** An answer. One that is longer than the call's output cap is cut, and reported as truncated. */
    public static Response answer(String text) {
        return completion(Finish.STOP, text);
    }

    /** The arguments are sent as they are, so only the OpenAI dialect can carry ones that are not JSON. */
    public static Response toolCall(String name, String argumentsJson) {
        return toolCalls(List.of(Map.entry(name, argumentsJson)));
    }

    /** Parallel calls in one reply, each a name and its arguments. */
    public static Response toolCalls(List<Map.Entry<String, String>> namesAndArguments) {
        var wanted = List.copyOf(namesAndArguments);
        long tokens = Tokens.in(wanted.stream()
                .mapToLong(
                        each -> (long) each.getKey().length() + each.getValue().length())
                .sum());
        return of((wire, call) -> {
            long hash = call.promptHash();
            var calls = new ArrayList<Wire.ToolCall>();
            for (Map.Entry<String, String> each : wanted) {
                calls.add(new Wire.ToolCall(Long.toHexString(hash + calls.size()), each.getKey(), each.getValue()));
            }
            return new Rendered(200, Map.of(), Trees.bytes(wire.toolCalls(call, calls, tokens)), tokens);
        });
    }

    /** A vector for each text of a call for embeddings. */
    public static Response embeddings(Function<String, float[]> embedder) {
        return of((wire, call) -> {
            List<float[]> vectors = call.turns().stream().map(embedder).toList();
            return new Rendered(200, Map.of(), Trees.bytes(wire.embeddings(call, vectors)), 0);
        });
    }

    public static Response truncated(String text) {
        return completion(Finish.LENGTH, text);
    }

    public static Response refusal() {
        return completion(Finish.REFUSAL, "");
    }

    public static Response empty() {
        return answer("");
    }

    public static Response serverError() {
        return rejection(Failure.SERVER_ERROR, Duration.ZERO);
    }

    /** A 429. With {@link Duration#ZERO} it does not say how long to wait. */
    public static Response rateLimited(Duration retryAfter) {
        return rejection(Failure.RATE_LIMIT, retryAfter);
    }

    public static Response quota() {
        return rejection(Failure.QUOTA, Duration.ZERO);
    }

    public static Response unauthorized() {
        return rejection(Failure.UNAUTHORIZED, Duration.ZERO);
    }

    public static Response contextOverflow() {
        return rejection(Failure.CONTEXT_OVERFLOW, Duration.ZERO);
    }

    public static Response modelNotFound() {
        return rejection(Failure.MODEL_NOT_FOUND, Duration.ZERO);
    }

    public static Response badRequest() {
        return rejection(Failure.BAD_REQUEST, Duration.ZERO);
    }

    /** The same bytes in every dialect. */
    public static Response raw(int status, String body) {
        var rendered = new Rendered(status, Map.of(), body.getBytes(UTF_8), 0);
        return of((wire, call) -> rendered);
    }

    /** Sends nothing and keeps the connection open. */
    public static Response hang() {
        return raw(0, "").deliveredBy(Delivery.NEVER);
    }

    /** Sends a 200 and then ten spaces a second, for ever. */
    public static Response drip() {
        return raw(200, "").deliveredBy(Delivery.DRIP);
    }

    /** Closes the connection halfway through the body of an answer. */
    public static Response reset() {
        return answer("This answer never arrives.").deliveredBy(Delivery.HALF);
    }

    /** Sends a 200 with this many bytes of filler, without holding them in memory. */
    public static Response flood(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a flood cannot have " + bytes + " bytes");
        }
        return raw(200, "").deliveredBy(Delivery.flood(bytes));
    }

    /** Replaces the pause before the response begins. */
    public Response after(Duration pause) {
        return new Response(content, delivery, pause);
    }

    /** Adds a header, in place of any of that name. */
    public Response withHeader(String name, String value) {
        var header = Map.of(name.toLowerCase(Locale.ROOT), value);
        return withHeaders((wire, call) -> header);
    }

    Response stating(Allowance allowance) {
        return withHeaders((wire, call) -> wire.limitHeaders(allowance, call.atMillis()));
    }

    Rendered render(Wire wire, SimulatedCall call) {
        return content.render(wire, call);
    }

    Delivery delivery() {
        return delivery;
    }

    Duration delay() {
        return delay;
    }

    private Response withHeaders(BiFunction<Wire, SimulatedCall, Map<String, String>> more) {
        Content extended = (wire, call) -> {
            Rendered plain = content.render(wire, call);
            var headers = new HashMap<>(plain.headers());
            headers.putAll(more.apply(wire, call));
            return new Rendered(plain.status(), headers, plain.body(), plain.tokensOut());
        };
        return new Response(extended, delivery, delay);
    }

    private Response deliveredBy(Delivery other) {
        return new Response(content, other, delay);
    }

    private static Response of(Content content) {
        return new Response(content, Delivery.WHOLE, Duration.ZERO);
    }

    private static Response completion(Finish finish, String text) {
        return of((wire, call) -> {
            String sent = Tokens.cut(text, call.maxOutputTokens());
            long tokens = Tokens.in(sent.length());
            ObjectNode body =
                    wire.completion(call, sent.length() < text.length() ? Finish.LENGTH : finish, sent, tokens);
            return new Rendered(200, Map.of(), Trees.bytes(body), tokens);
        });
    }

    private static Response rejection(Failure failure, Duration retryAfter) {
        return of((wire, call) -> {
            Wire.Rejection rejection = wire.rejection(failure, retryAfter);
            Map<String, String> headers = retryAfter.isZero() ? Map.of() : wire.waitHeaders(retryAfter);
            return new Rendered(rejection.status(), headers, Trees.bytes(rejection.body()), 0);
        });
    }
}
