package dev.weir.policy.agent;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Ascii;
import dev.weir.model.Json;
import dev.weir.model.JsonText;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The one form of every tool's result, as the model reads it. */
public record Envelope(
        boolean ok, @Nullable JsonText data, @Nullable Fault error, Meta meta) {
    public record Fault(String code, String message, boolean retryable) {}

    /** {@code truncated} is set when {@code data} is only the start of the result, as text, or is left out. */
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
        return json.as(Envelope.class);
    }

    /** Without its data, or the words of its error. */
    public Envelope emptied() {
        return new Envelope(
                ok,
                null,
                error == null ? null : new Fault(Ascii.truncate(error.code(), 64, ""), "", error.retryable()),
                new Meta(meta.tool(), meta.durationMs(), meta.costUsd(), true));
    }

    public JsonText json() {
        return new JsonText(Json.text(this));
    }
}
