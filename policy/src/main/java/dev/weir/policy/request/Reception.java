package dev.weir.policy.request;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.weir.model.FailureReason;
import dev.weir.model.Headers;
import dev.weir.model.Json;
import dev.weir.model.RequestKey;
import dev.weir.model.avro.Frame;
import dev.weir.model.avro.TooLarge;
import dev.weir.model.avro.WriterSchema;
import dev.weir.policy.config.Config;
import dev.weir.policy.config.Source;
import dev.weir.policy.machine.Header;
import dev.weir.policy.machine.Message;
import dev.weir.policy.machine.Turn;
import dev.weir.policy.protocol.Arrival;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.Payload;
import dev.weir.policy.protocol.RunMessage.Submit;
import dev.weir.policy.protocol.SchemaMessage;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.Terms;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a record in any form that Weir reads, JSON, Avro or a source's own, to the machine that must see it next. */
public final class Reception {
    /** A record's key and headers, which a replay needs too. */
    private static final int MAX_MAPPED_ENVELOPE_BYTES = 64 << 10;

    private static final int MOST_READERS = 200;

    private final Config config;
    private final Intake intake;
    private final JsonFactory parsers;
    private final LoadingCache<WriterSchema, WriterSchema.FrameReader> readers;

    /** A message and the key of its machine. A {@link SchemaMessage} is for that machine on any partition. */
    public record Routed(String key, Message message) {}

    public Reception(Config config) {
        this.config = config;
        this.intake = new Intake(config);
        this.parsers = Json.factory(config.limits().maxDepth());
        this.readers = CacheBuilder.newBuilder().maximumSize(MOST_READERS).build(CacheLoader.from(this::readerOf));
    }

    /** Empty for a record that its source leaves out. It never throws for what a record holds. */
    public Optional<Routed> receive(Arrival arrival, long now) {
        Origin origin = arrival.origin();
        byte[] value = arrival.value();
        Optional<String> sourceName = origin.header(Headers.SOURCE);
        if (sourceName.isEmpty() && !Frame.isOn(value)) {
            return Optional.of(routed(intake.admitInHaste(origin, value, now), arrival, null));
        }
        Source source = sourceName.map(config.sources()::get).orElse(null);
        Mapping mapping = source == null ? null : new Mapping(source, parsers);
        try {
            if (sourceName.isPresent() && source == null) {
                throw new InvalidRequest("The source " + sourceName.get() + " is no longer configured.");
            }
            return value == null ? Optional.empty() : translate(arrival, value, mapping, now);
        } catch (InvalidRequest e) {
            return Optional.of(refused(arrival, mapping == null ? null : mapping.request(), e, now));
        } catch (RuntimeException | StackOverflowError e) {
            return Optional.of(refused(arrival, null, InvalidRequest.unreadable(e), now));
        }
    }

    /** For a record whose schema the registry does not have. */
    public Routed refuse(Arrival arrival, String why, long now) {
        return refused(arrival, null, new InvalidRequest(why), now);
    }

    /** For a machine: hands the record on within its turn. */
    public static void forward(Routed routed, Turn turn) {
        if (routed.message() instanceof SchemaMessage) {
            turn.tell(routed.key(), routed.message());
        } else {
            turn.route(routed.key(), routed.message());
        }
    }

    private Optional<Routed> translate(Arrival arrival, byte[] value, @Nullable Mapping mapping, long now)
            throws InvalidRequest {
        Origin origin = arrival.origin();
        if (value.length > config.limits().maxBytes()) {
            throw new InvalidRequest(
                    FailureReason.TOO_LARGE,
                    "The record is past the limit of " + config.limits().maxBytes() + " bytes.");
        }
        if (origin.envelopeBytes() > MAX_MAPPED_ENVELOPE_BYTES) {
            throw new InvalidRequest(
                    FailureReason.TOO_LARGE,
                    "The record's key and headers are past " + MAX_MAPPED_ENVELOPE_BYTES + " bytes.");
        }
        byte[] key = mapping != null && mapping.readsKey() ? origin.key() : null;

        Optional<String> unknown = Stream.of(value, key)
                .filter(Frame::isOn)
                .map(Reception::schemaId)
                .filter(id -> !arrival.schemas().containsKey(id))
                .findFirst();
        if (unknown.isPresent()) {
            if (config.registry() == null) {
                throw new InvalidRequest(
                        "The record has a schema registry's frame, and no schema_registry is configured.");
            }
            return Optional.of(new Routed(unknown.get(), new SchemaMessage.Read(arrival)));
        }
        byte[] json = unframed(value, arrival);
        if (mapping != null && !mapping.map(key == null ? null : unframed(key, arrival), json, origin.headers())) {
            return Optional.empty();
        }
        return Optional.of(
                routed(intake.admitInHaste(origin, mapping == null ? json : mapping.request(), now), arrival, value));
    }

    private byte[] unframed(byte[] bytes, Arrival arrival) throws InvalidRequest {
        if (!Frame.isOn(bytes)) {
            return bytes;
        }
        try {
            return readers.getUnchecked(requireNonNull(arrival.schemas().get(schemaId(bytes))))
                    .json(bytes);
        } catch (IllegalArgumentException e) {
            throw new InvalidRequest(
                    e instanceof TooLarge ? FailureReason.TOO_LARGE : FailureReason.INVALID_REQUEST,
                    "The record, of schema " + schemaId(bytes) + ", cannot be read: " + e.getMessage() + ".");
        }
    }

    /** A schema that cannot be used gets a reader too, so that it is not parsed again for each of its records. */
    private WriterSchema.FrameReader readerOf(WriterSchema schema) {
        try {
            return schema.reader(config.limits().maxBytes(), config.limits().maxDepth());
        } catch (RuntimeException | StackOverflowError e) {
            String cause = requireNonNullElse(e.getMessage(), "its schema is nested too deep");
            return framed -> {
                throw new IllegalArgumentException(cause);
            };
        }
    }

    private Routed refused(Arrival arrival, byte @Nullable [] partial, InvalidRequest why, long now) {
        return routed(
                intake.refuse(arrival.origin(), partial, why, now),
                arrival,
                requireNonNullElse(arrival.value(), new byte[0]));
    }

    /** {@code raw} is the record's value if that is not the request itself. */
    private Routed routed(Intake.Admitted admitted, Arrival arrival, byte @Nullable [] raw) {
        Origin origin = arrival.origin();
        boolean mapsHeaders =
                origin.header(Headers.SOURCE).isPresent() && origin.envelopeBytes() <= MAX_MAPPED_ENVELOPE_BYTES;
        List<Header> forReplay = mapsHeaders ? origin.headers() : origin.weirsOwnHeaders();

        Submit submit = admitted.submit();
        Payload read = submit.payload();
        // A refused record is kept only as it came, so that the two forms together are never too large.
        byte[] request = raw != null && submit.refusal() != null ? null : read.bytes();
        byte[] original = intake.carried(raw);
        Submit whole = submit.with(new Payload(request, read.metadata(), original, forReplay), arrival.lineage());
        Terms terms = submit.terms();
        String session = submit.refusal() == null ? config.orderedSession(terms) : null;
        // A session's order is fixed before its requests part ways by their ids.
        return session == null
                ? new Routed(admitted.key(), whole)
                : new Routed(
                        RequestKey.of(terms.tenantId(), session),
                        new SessionMessage.Join(
                                admitted.key(),
                                requireNonNull(config.taskOf(terms.taskType())).name(),
                                whole));
    }

    private static String schemaId(byte[] framed) {
        return Integer.toString(Frame.schemaId(framed));
    }
}
