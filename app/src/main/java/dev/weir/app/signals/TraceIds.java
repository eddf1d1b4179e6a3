package dev.weir.app.signals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.weir.policy.machine.Header;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingDecision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An execution's place in a trace. It follows from the execution's id and its request's headers alone, so every instance
 * finds the same at any time.
 *
 * @param caller invalid if the request brought no trace
 */
record TraceIds(SpanContext caller, SpanContext execution) {
    private static final TextMapGetter<List<Header>> HEADERS = new TextMapGetter<>() {
        @Override
        @SuppressWarnings("deprecation") // The interface still requires it.
        public Iterable<String> keys(List<Header> headers) {
            return headers.stream().map(Header::name).toList();
        }

        @Override
        public @Nullable String get(@Nullable List<Header> headers, String name) {
            for (Header header : requireNonNull(headers)) {
                if (header.name().equalsIgnoreCase(name)) {
                    return new String(header.value(), UTF_8);
                }
            }
            return null;
        }
    };

    /** Null if it is not traced. {@code sampler} decides only where no caller has. */
    static @Nullable TraceIds of(String executionId, List<Header> headers, Sampler sampler) {
        Context context = W3CTraceContextPropagator.getInstance().extract(Context.root(), headers, HEADERS);
        SpanContext caller = Span.fromContext(context).getSpanContext();
        String hash = Hashing.murmur3_128().hashUnencodedChars(executionId).toString();
        boolean sampled = caller.isValid()
                ? caller.isSampled()
                : sampler.shouldSample(context, hash, "", SpanKind.CONSUMER, Attributes.empty(), List.of())
                                .getDecision()
                        == SamplingDecision.RECORD_AND_SAMPLE;
        return sampled
                ? new TraceIds(
                        caller,
                        SpanContext.create(
                                caller.isValid() ? caller.getTraceId() : hash,
                                hash.substring(0, SpanId.getLength()),
                                TraceFlags.getSampled(),
                                caller.getTraceState()))
                : null;
    }
}
