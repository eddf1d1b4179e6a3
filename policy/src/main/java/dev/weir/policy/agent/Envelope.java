package dev.weir.policy.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The one form of every tool's result, as the model reads it. */
public record Envelope(
        boolean ok, @Nullable JsonText data, @Nullable Fault error, Meta meta) {
    public record Fault(String code, String message, boolean retryable) {}

    /** {@code truncated} is set when {@code data} is only the start of the result, as text. */
    public record Meta(
            String tool,
            long durationMs,
            @Nullable BigDecimal costUsd,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean truncated) {}

    /** For a call that Weir itself answers. */
    public static Envelope failed(String tool, String code, String message) {
        return new Envelope(false, null, new Fault(code, message, false), new Meta(tool, 0, null, false));
    }

    public static Envelope of(JsonText json) {
        return Json.read(json.text().getBytes(UTF_8), Envelope.class);
    }

    public JsonText json() {
        return new JsonText(new String(Json.bytes(this), UTF_8));
    }
}
