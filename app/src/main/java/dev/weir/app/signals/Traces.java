package dev.weir.app.signals;

import static java.util.Objects.requireNonNull;

import dev.weir.model.Attempt;
import dev.weir.model.Event;
import dev.weir.model.Labelled;
import dev.weir.model.Outcome;
import dev.weir.model.Result;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Model;
import dev.weir.policy.config.Monitoring;
import dev.weir.policy.config.Task;
import dev.weir.policy.machine.Header;
import dev.weir.topology.Observer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Makes a span of each attempt and each execution as it ends. Spans that the collector cannot take in time are dropped. */
public final class Traces implements Observer, AutoCloseable {
    /** The SDK logs through the JDK, and so to the terminal. The JDK forgets the settings of a logger that nobody holds. */
    private static final java.util.logging.Logger SDK_LOG = java.util.logging.Logger.getLogger("io.opentelemetry");

    private static final int MOST_QUEUED = 8_192;

    static {
        SDK_LOG.setUseParentHandlers(false);
        SDK_LOG.addHandler(new SLF4JBridgeHandler());
    }

    private final Config config;
    private final Sampler sampler;
    private final SdkTracerProvider provider;
    private final Tracer tracer;

    public Traces(Config config, Monitoring.Tracing settings, String instanceId) {
        var exporter = OtlpHttpSpanExporter.builder()
                .setEndpoint(settings.collector().url().toString());
        settings.collector().headers().forEach(exporter::addHeader);
        this.config = config;
        this.sampler = Sampler.traceIdRatioBased(settings.sample());
        this.provider = SdkTracerProvider.builder()
                .setResource(Resource.getDefault().toBuilder()
                        .put("service.name", config.kafka().applicationId())
                        .put("service.instance.id", instanceId)
                        .build())
                .setIdGenerator(new DictatedIds())
                .addSpanProcessor(BatchSpanProcessor.builder(exporter.build())
                        .setMaxQueueSize(MOST_QUEUED)
                        .setScheduleDelay(Duration.ofSeconds(1))
                        .build())
                .build();
        this.tracer = provider.get("dev.weir");
    }

    @Override
    public void published(Event event, List<Header> headers) {
        Attempt attempt = event.attempt();
        Result result = event.result();
        if (attempt == null && result == null) {
            return;
        }
        TraceIds ids = TraceIds.of(requireNonNull(event.executionId()), headers, sampler);
        if (ids != null && attempt != null) {
            attempt(event, attempt, requireNonNull(event.call()), ids);
        } else if (ids != null && result != null) {
            result(event, result, ids);
        }
    }

    @Override
    public void close() {
        provider.shutdown().join(2, TimeUnit.SECONDS);
    }

    private void attempt(Event event, Attempt attempt, Event.CallDetail call, TraceIds ids) {
        boolean tool = call.step() == Event.Step.TOOL;
        Model model = tool ? null : config.models().get(attempt.model());
        String operation = tool ? "execute_tool" : "chat";
        String callee = model == null ? attempt.model() : model.id();
        SpanBuilder span = span(operation + " " + callee, ids.execution(), event, attempt.latencyMs())
                .setSpanKind(SpanKind.CLIENT)
                .setAttribute("gen_ai.operation.name", operation)
                .setAttribute(tool ? "gen_ai.tool.name" : "gen_ai.request.model", callee)
                .setAttribute("weir.attempt.kind", attempt.kind().label())
                .setAttribute("weir.step", call.step().label())
                .setAttribute("weir.outcome", attempt.outcome().label());
        if (model != null) {
            span.setAttribute("gen_ai.provider.name", model.provider().name())
                    .setAttribute("gen_ai.usage.input_tokens", call.tokensIn())
                    .setAttribute("gen_ai.usage.output_tokens", call.tokensOut());
        }
        if (attempt.httpStatus() != null) {
            span.setAttribute("http.response.status_code", attempt.httpStatus().longValue());
        }
        end(span.startSpan(), attempt.outcome() == Outcome.SUCCESS ? null : attempt.outcome(), event);
    }

    private void result(Event event, Result result, TraceIds ids) {
        Span span;
        if (result.isFinal()) {
            Task task = config.task(result.taskType());
            SpanBuilder whole =
                    span(task == null ? "process" : "process " + task.name(), ids.caller(), event, result.latencyMs());
            span = DictatedIds.start(whole.setSpanKind(SpanKind.CONSUMER), ids.execution());
        } else {
            // The execution's own span may be days away.
            span = span("open case", ids.execution(), event, 0).startSpan();
        }
        span.setAttribute("weir.status", result.status().label()).setAttribute("weir.cached", result.cached());
        if (result.failureReason() != null) {
            span.setAttribute("weir.reason", result.failureReason().label());
        }
        end(span, result.status() == Result.Status.FAILED ? result.failureReason() : null, event);
    }

    private SpanBuilder span(String name, SpanContext parent, Event event, long lengthMs) {
        SpanBuilder span = tracer.spanBuilder(name)
                .setParent(Context.root().with(Span.wrap(parent)))
                .setStartTimestamp(event.at().minusMillis(lengthMs))
                .setAttribute("weir.request_id", requireNonNull(event.requestId()))
                .setAttribute("weir.execution_id", requireNonNull(event.executionId()));
        if (event.taskType() != null) {
            span.setAttribute("weir.task", event.taskType());
        }
        return event.tenantId() == null ? span : span.setAttribute("weir.tenant", event.tenantId());
    }

    private static void end(Span span, @Nullable Labelled failure, Event event) {
        if (failure != null) {
            span.setStatus(StatusCode.ERROR).setAttribute("error.type", failure.label());
        }
        span.end(event.at());
    }
}
