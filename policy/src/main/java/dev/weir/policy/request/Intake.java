package dev.weir.policy.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.core.JsonFactory;
import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.weir.model.FailureReason;
import dev.weir.model.Headers;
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
        return new Header(Headers.DEFAULT_ID, id.getBytes(UTF_8));
    }

    /** {@code origin} comes with all of the record's headers. */
    public Admitted admit(Origin origin, byte @Nullable [] bytes, long now) {
        return admit(origin, bytes, now, reading -> Optional.of(reading.get()));
    }

    /** For a thread that others wait for: a request whose checks run long is left for {@link #vet}. */
    public Admitted admitInHaste(Origin origin, byte @Nullable [] bytes, long now) {
        return admit(origin, bytes, now, Haste::attempt);
    }

    /** For a record that could not be made a request. {@code partial} has those of its fields that could be worked out. */
    Admitted refuse(Origin origin, byte @Nullable [] partial, InvalidRequest why, long now) {
        var fields = new Fields();
        var _ = attempt(() -> {
            parse(partial, fields);
            return null;
        });
        return admitted(
                origin,
                partial,
                fields,
                new Reading(salvage(fields, Given.by(origin), partial), refusal(why)),
                false,
                now);
    }

    public RunMessage.Vetted vet(Job.Vet job) {
        Reading reading = read(job.request(), new Fields(), new Given(job.requestId(), job.task()), true);
        return new RunMessage.Vetted(job.id(), reading.terms(), reading.refusal());
    }

    private record Reading(Terms terms, @Nullable Refusal refusal) {}

    /** What the record says of a request: the id for one that has none, and a task in place of its own. */
    private record Given(String id, @Nullable String task) {
        /** The timestamp keeps ids apart when a topic is made anew and its offsets start again. */
        static Given by(Origin origin) {
            String id = origin.header(Headers.DEFAULT_ID)
                    .orElseGet(() -> origin.header(Headers.SOURCE).orElse(origin.topic()) + "-" + origin.partition()
                            + "-" + origin.offset() + "-" + origin.timestamp());
            return new Given(id, origin.header(Headers.TASK).orElse(null));
        }
    }

    private Admitted admit(
            Origin origin, byte @Nullable [] bytes, long now, Function<Supplier<Reading>, Optional<Reading>> pace) {
        var fields = new Fields();
        Given given = Given.by(origin);
        boolean envelopeFits = forResults(origin).envelopeBytes() <= MAX_ENVELOPE_BYTES;
        Optional<Reading> reading = pace.apply(() -> read(bytes, fields, given, envelopeFits));
        return admitted(
                origin,
                bytes,
                fields,
                reading.orElseGet(() -> new Reading(salvage(fields, given, bytes), null)),
                reading.isEmpty(),
                now);
    }

    private Admitted admitted(
            Origin origin, byte @Nullable [] bytes, Fields fields, Reading reading, boolean unvetted, long now) {
        Origin traced = forResults(origin);
        Origin kept = traced.envelopeBytes() <= MAX_ENVELOPE_BYTES ? traced : origin.with(null, List.of());
        var payload = new Payload(carried(bytes), fields.json("metadata"), null, List.of());

        Terms terms = reading.terms();
        return new Admitted(
                RequestKey.of(terms.tenantId(), origin.header(Headers.IDENTITY).orElse(terms.requestId())),
                new Submit(
                        terms,
                        kept,
                        payload,
                        reading.refusal(),
                        unvetted,
                        now,
                        origin.header(Headers.RECEIPT).orElse(null),
                        null,
                        null,
                        null));
    }

    /** An oversized request still reaches the DLQ whole while there is room, so that a replay can succeed. */
    byte @Nullable [] carried(byte @Nullable [] bytes) {
        return bytes != null && bytes.length <= 2L * config.limits().maxBytes() ? bytes : null;
    }

    private Reading read(byte @Nullable [] bytes, Fields fields, Given given, boolean envelopeFits) {
        InvalidRequest fault;
        try {
            parse(bytes, fields);
            if (!envelopeFits) {
                throw new InvalidRequest(
                        FailureReason.TOO_LARGE,
                        "The record's key and trace headers are past " + MAX_ENVELOPE_BYTES + " bytes.");
            }
            return new Reading(
                    new Vetting(config, fields).terms(given.id(), given.task(), requireNonNull(bytes).length), null);
        } catch (InvalidRequest e) {
            fault = e;
        } catch (RuntimeException | StackOverflowError e) {
            fault = InvalidRequest.unreadable(e);
        }
        return new Reading(salvage(fields, given, bytes), refusal(fault));
    }

    private static Refusal refusal(InvalidRequest fault) {
        return new Refusal(fault.reason(), Ascii.truncate(String.valueOf(fault.getMessage()), MAX_MESSAGE_LENGTH, "…"));
    }

    private void parse(byte @Nullable [] bytes, Fields fields) throws InvalidRequest {
        int limit = config.limits().maxBytes();
        if (bytes == null) {
            throw new InvalidRequest("The request is empty.");
        }
        if (bytes.length > limit) {
            // Its start usually holds the id that the caller waits for.
            var _ = attempt(() -> {
                fields.read(Arrays.copyOf(bytes, Math.min(limit, MAX_ENVELOPE_BYTES)), parsers);
                return null;
            });
            throw new InvalidRequest(
                    FailureReason.TOO_LARGE, "The request has " + bytes.length + " bytes; the limit is " + limit + ".");
        }
        fields.read(bytes, parsers);
    }

    /** What can be read of a refused request, so that its result still finds its caller. */
    private static Terms salvage(Fields fields, Given given, byte @Nullable [] bytes) {
        byte[] content = bytes == null ? new byte[0] : bytes;
        return new Terms(
                attempt(() -> fields.name("request_id")).orElse(given.id()),
                attempt(() -> fields.name("tenant_id")).orElse(null),
                attempt(() -> fields.name("user_id")).orElse(null),
                attempt(() -> fields.name("session_id")).orElse(null),
                given.task() != null
                        ? given.task()
                        : attempt(() -> fields.name("task_type")).orElse(null),
                Priority.NORMAL,
                RiskLevel.LOW,
                null,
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
                        () -> Hashing.murmur3_128().hashBytes(content).toString()),
                null);
    }

    private static Origin forResults(Origin origin) {
        return origin.headers().isEmpty()
                ? origin
                : origin.with(
                        origin.key(),
                        origin.headers().stream()
                                .filter(header -> isTrace(header.name()))
                                .toList());
    }

    /** Whether results carry a header of this name on. */
    public static boolean isTrace(String header) {
        String name = header.toLowerCase(Locale.ROOT);
        return TRACE_HEADERS.contains(name) || name.startsWith("x-b3-") || name.startsWith("x-datadog-");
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
