package dev.weir.policy.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.core.JsonFactory;
import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.weir.model.FailureReason;
import dev.weir.model.Json;
import dev.weir.model.Priority;
import dev.weir.model.RequestKey;
import dev.weir.model.RiskLevel;
import dev.weir.policy.check.Haste;
import dev.weir.policy.config.Config;
import dev.weir.policy.machine.Header;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.Payload;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.RunMessage.Refusal;
import dev.weir.policy.protocol.RunMessage.Submit;
import dev.weir.policy.protocol.Terms;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns any record of the {@code requests} topic, however broken, into a message to the machine of its request. */
public final class Intake {
    /** A header whose value stands in for the request's id when repeats are looked for. */
    public static final String IDENTITY_HEADER = "weir.identity";

    private static final String DEFAULT_ID_HEADER = "weir.default_id";
    private static final Set<String> TRACE_HEADERS =
            Set.of("traceparent", "tracestate", "baggage", "b3", "uber-trace-id", "x-amzn-trace-id", "x-request-id");
    private static final int MAX_ENVELOPE_BYTES = 16 << 10;
    private static final int MAX_MESSAGE_LENGTH = 1_000;

    private final Config config;
    private final JsonFactory parsers;

    public Intake(Config config) {
        this.config = config;
        this.parsers = Json.factory(config.limits().maxDepth());
    }

    /** A message and the key of the machine that it is for. */
    public record Admitted(String key, Submit submit) {}

    /** A header that gives the id of a request which has none, in place of one made from its offset. */
    public static Header defaultId(String id) {
        return new Header(DEFAULT_ID_HEADER, id.getBytes(UTF_8));
    }

    /** {@code origin} comes with all of the record's headers. */
    public Admitted admit(Origin origin, byte @Nullable [] bytes, long now) {
        return admit(origin, bytes, now, reading -> Optional.of(reading.get()));
    }

    /** For a stream thread: a request whose checks run long is left for {@link #vet}. */
    public Admitted admitInHaste(Origin origin, byte @Nullable [] bytes, long now) {
        return admit(origin, bytes, now, Haste::attempt);
    }

    public RunMessage.Vetted vet(Job.Vet job) {
        Reading reading = read(job.request(), new Fields(), job.requestId(), true);
        return new RunMessage.Vetted(job.id(), reading.terms(), reading.refusal());
    }

    private record Reading(Terms terms, @Nullable Refusal refusal) {}

    private Admitted admit(
            Origin origin, byte @Nullable [] bytes, long now, Function<Supplier<Reading>, Optional<Reading>> pace) {
        var fields = new Fields();
        List<Header> traces = origin.headers().stream().filter(Intake::isTrace).toList();
        boolean envelopeFits = envelopeBytes(origin.key(), traces) <= MAX_ENVELOPE_BYTES;
        String place = placeOf(origin);
        Optional<Reading> reading = pace.apply(() -> read(bytes, fields, place, envelopeFits));
        Terms terms = reading.map(Reading::terms).orElseGet(() -> salvage(fields, place, bytes));
        var kept = new Origin(
                origin.topic(),
                origin.partition(),
                origin.offset(),
                origin.timestamp(),
                envelopeFits ? origin.key() : null,
                envelopeFits ? traces : List.of());
        // An oversized request still reaches the DLQ whole while there is room, so that a replay can succeed.
        boolean carried = bytes != null && bytes.length <= 2L * config.limits().maxBytes();
        var payload = new Payload(carried ? bytes : null, fields.json("metadata"));
        String identity = header(origin, IDENTITY_HEADER).orElse(terms.requestId());
        return new Admitted(
                RequestKey.of(terms.tenantId(), identity),
                new Submit(terms, kept, payload, reading.map(Reading::refusal).orElse(null), reading.isEmpty(), now));
    }

    private Reading read(byte @Nullable [] bytes, Fields fields, String fallbackId, boolean envelopeFits) {
        Refusal refusal;
        try {
            parse(bytes, fields);
            if (!envelopeFits) {
                throw new InvalidRequest(
                        FailureReason.TOO_LARGE,
                        "The record's key and trace headers are past " + MAX_ENVELOPE_BYTES + " bytes.");
            }
            return new Reading(new Vetting(config, fields).terms(fallbackId, requireNonNull(bytes).length), null);
        } catch (InvalidRequest e) {
            refusal = new Refusal(e.reason(), Ascii.truncate(String.valueOf(e.getMessage()), MAX_MESSAGE_LENGTH, "…"));
        } catch (RuntimeException | StackOverflowError e) {
            // Thrown on, it would come back with the record at every start and stop the partition for good.
            refusal = new Refusal(
                    FailureReason.INVALID_REQUEST,
                    "The request could not be read (" + e.getClass().getSimpleName() + ").");
        }
        return new Reading(salvage(fields, fallbackId, bytes), refusal);
    }

    private void parse(byte @Nullable [] bytes, Fields fields) throws InvalidRequest {
        int limit = config.limits().maxBytes();
        if (bytes == null) {
            throw new InvalidRequest("The request is empty.");
        }
        if (bytes.length > limit) {
            // Its start usually holds the id that the caller waits for.
            Optional<?> unused = attempt(() -> {
                fields.read(Arrays.copyOf(bytes, Math.min(limit, MAX_ENVELOPE_BYTES)), parsers);
                return null;
            });
            throw new InvalidRequest(
                    FailureReason.TOO_LARGE, "The request has " + bytes.length + " bytes; the limit is " + limit + ".");
        }
        fields.read(bytes, parsers);
    }

    /** What can be read of a refused request, so that its result still finds its caller. */
    private static Terms salvage(Fields fields, String fallbackId, byte @Nullable [] bytes) {
        byte[] content = bytes == null ? new byte[0] : bytes;
        return new Terms(
                attempt(() -> fields.name("request_id")).orElse(fallbackId),
                attempt(() -> fields.name("tenant_id")).orElse(null),
                attempt(() -> fields.name("user_id")).orElse(null),
                attempt(() -> fields.name("session_id")).orElse(null),
                attempt(() -> fields.name("task_type")).orElse(null),
                Priority.NORMAL,
                RiskLevel.LOW,
                null,
                null,
                null,
                null,
                null,
                0,
                content.length,
                null,
                fields.json("metadata") != null,
                requireNonNullElseGet(
                        fields.contentHash(),
                        () -> Hashing.murmur3_128().hashBytes(content).toString()));
    }

    /** The timestamp keeps ids apart when a topic is made anew and its offsets start again. */
    private static String placeOf(Origin origin) {
        return header(origin, DEFAULT_ID_HEADER)
                .orElseGet(() ->
                        origin.topic() + "-" + origin.partition() + "-" + origin.offset() + "-" + origin.timestamp());
    }

    private static Optional<String> header(Origin origin, String name) {
        return origin.headers().stream()
                .filter(header -> header.name().equals(name))
                .filter(header -> header.value().length <= Fields.MAX_NAME_LENGTH)
                .map(header -> new String(header.value(), UTF_8))
                .findFirst();
    }

    private static boolean isTrace(Header header) {
        String name = header.name().toLowerCase(Locale.ROOT);
        return TRACE_HEADERS.contains(name) || name.startsWith("x-b3-") || name.startsWith("x-datadog-");
    }

    private static long envelopeBytes(byte @Nullable [] key, List<Header> headers) {
        return (key == null ? 0 : key.length)
                + headers.stream()
                        .mapToLong(header -> header.name().length() + header.value().length)
                        .sum();
    }

    private static Optional<String> attempt(Field reading) {
        try {
            return Optional.ofNullable(reading.read());
        } catch (InvalidRequest e) {
            return Optional.empty();
        }
    }

    private interface Field {
        @Nullable
        String read() throws InvalidRequest;
    }
}
