package dev.weir.app.signals;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.sdk.trace.IdGenerator;
import org.jspecify.annotations.Nullable;

/** The SDK lets no span choose its ids. This gives it those that the calling thread has asked for, and else random ones. */
final class DictatedIds implements IdGenerator {
    private static final ThreadLocal<@Nullable SpanContext> WANTED = new ThreadLocal<>();

    static Span start(SpanBuilder span, SpanContext ids) {
        WANTED.set(ids);
        try {
            return span.startSpan();
        } finally {
            WANTED.remove();
        }
    }

    @Override
    public String generateSpanId() {
        SpanContext wanted = WANTED.get();
        return wanted == null ? IdGenerator.random().generateSpanId() : wanted.getSpanId();
    }

    @Override
    public String generateTraceId() {
        SpanContext wanted = WANTED.get();
        return wanted == null ? IdGenerator.random().generateTraceId() : wanted.getTraceId();
    }
}
