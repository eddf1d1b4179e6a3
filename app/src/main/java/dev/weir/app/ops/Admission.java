package dev.weir.app.ops;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import dev.weir.policy.config.Config;
import dev.weir.policy.protocol.Origin;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.Terms;
import dev.weir.policy.request.Intake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks a request before it is stored, so that a caller who is there hears of a mistake at once. Thread-safe. */
public final class Admission {
    private static final TypeReference<LinkedHashMap<String, @Nullable JsonText>> FIELDS = new TypeReference<>() {};

    private final Config config;
    private final Intake intake;

    /** A request that has an id of its own, and that intake will take unless its slow checks fail. It has a session only if its order matters. */
    public record Admitted(
            @Nullable String tenantId,
            String requestId,
            @Nullable String sessionId,
            byte[] json) {}

    public Admission(Config config) {
        this.config = config;
        this.intake = new Intake(config);
    }

    /** With a {@code tenant}, the request becomes that tenant's, and is refused if it names another. */
    public Admitted admit(byte[] request, @Nullable String tenant) {
        String spareId = UUID.randomUUID().toString();
        RunMessage.Submit submit = intake.admitInHaste(
                        new Origin("", 0, 0, 0, null, List.of(Intake.defaultId(spareId))), request, 0)
                .submit();
        RunMessage.Refusal refusal = submit.refusal();
        if (refusal != null) {
            Refused.Kind kind = switch (refusal.reason()) {
                case TOO_LARGE -> Refused.Kind.TOO_LARGE;
                case UNKNOWN_TASK -> Refused.Kind.UNKNOWN_TASK;
                default -> Refused.Kind.INVALID;
            };
            throw new Refused(kind, refusal.message());
        }
        Terms terms = submit.terms();
        if (tenant != null && terms.tenantId() != null && !tenant.equals(terms.tenantId())) {
            throw new Refused(Refused.Kind.FORBIDDEN, "The token is not for the tenant that the request names.");
        }
        String owner = tenant != null ? tenant : terms.tenantId();
        boolean asItIs = !terms.requestId().equals(spareId) && Objects.equals(owner, terms.tenantId());
        return new Admitted(
                owner,
                terms.requestId(),
                config.orderedSession(terms),
                asItIs ? request : naming(request, terms.requestId(), owner));
    }

    private static byte[] naming(byte[] request, String requestId, @Nullable String tenant) {
        try {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>(Json.MAPPER.readValue(request, FIELDS));
            fields.put("request_id", requestId);
            fields.put("tenant_id", tenant);
            return Json.bytes(fields);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
